# Scenes of your own, next to the ten of builtin:imu. Uncomment this one to try it.
#
# - name: dropout
#   catches: a gap in a changing signal that shifts the readings after it
#   inputs:
#     window:
#       ramp: {from: -500, to: 900}
#       set: [{at: "10:20, :", to: SENTINEL_MISSING}]
