# One for each family. The other inputs take their defaults, and every size is swept.
- {name: normal, catches: a slip that double precision lays bare, inputs: {family: 0}}
- {name: cauchy, catches: a wrong slope in a heavy tail, inputs: {family: 1}}
- {name: student_t, catches: the degrees of freedom in only one of two places, inputs: {family: 2}}
- {name: exponential, catches: a forgotten Jacobian of the logarithm, inputs: {family: 3}}
- {name: half_normal, catches: a lost factor of 2 in the chain rule, inputs: {family: 4}}
- {name: weibull, catches: the shape and the scale mixed up, inputs: {family: 5}}
