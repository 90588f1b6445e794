FEW = "--inputs", "100"


def fates(result):
    return {s["change"]: s["fate"] for proof in result["proofs"] for s in proof["survivors"]}
