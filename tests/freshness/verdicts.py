"""What a passing `check` did."""


def regenerated(result):
    """Return the twins whose Python was run. The others passed on their stamps alone."""
    assert result["ok"], result["findings"]
    return [fresh["twin"] for fresh in result["fresh"] if fresh["regenerated"]]
