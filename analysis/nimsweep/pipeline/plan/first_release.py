"""Take over the work of nimsweep 1.0.0, which named its code by a hash of the source, and not by a version.

All of its rows are those of version 1.
"""

import re

# For each measure, the hashes that 1.0.0 gives to its games with each choice of sources.
_HASHES = {
    "period": """
        fbaeade2056a52591a54 eac6386b540d7f196c01 777613633d443370d73f 049a559d825d3fb4b1e6 e3b8d62f12f1ce991971
        28dbb107d72a783f7592 ffcc8babe670596b791c b068e70b9163e29d2a2a a6f54c639134daa46232 3b9e8f4c3d410a8bacc4
        4a774f5fb42bbc70026a b258250a87be7ac8e699 c7557d641803e35729b4 15f7f2234c9ce4416e19 e56e492f2b8431c00c56
        35565ce6d44dd97c4eed 5ef4a731a027c023e0ba e77aca82da7b75142ea0 09273d652f536b462340 dda638a8d3a7fde66642
        adb83ea7ace78eb8862f 95308198811ea15f0438 a1cba32758798126b17f 4e207d08e4bd7bce25f8 59f9641a5b7342e84142
    """,
    "density": """
        7aea0a9eab07e48e58ab f5c403c7e48d42b43332 f152ee84f09dc7485c89 e953f935a71d4bdcad92 9bb989b75140a320e986
        bf5dc2e8d204e4f8252a fae26d47300f6921743c cbbe2e563db7042759c6 21eda4566a622dcfb773 5b57a9228d98894e101e
        6b09055308a296d81666 1413acdd11a2127b085c 53e75b0b4c3b663a3e77 a3dff1db633b7fed917c dbf459be0bb42c7cefaa
        cb8ee61fb4a75d7968fb 23d564f0689e478472cf
    """,
    "value": """
        8a6eafa98f5e0f28738d 504400cbade62d0c8379 66d4e468bb47f2c506b6 e857f8e532ca584c8308 f9a7caff325b31d36b88
        380151538b1b916bec89 60e989cdb5fd779cf4a3 d3351149606ca958f60b f0b76d9962f582e1fe37 e7e97a8f2316b8d25d68
        53484336dd4f0a304f70 07370e26022c2c9d6cc5 b961c5a8437973d15ef5 0d3736d2bf68ec2ffc50 07bf7c51c5f48a1a6ff5
    """,
}


def code_of(recorded: str, game: str, measure: str) -> str:
    """Translate the `code` of a sweep in a manifest."""
    return f"{game} {measure} 1" if re.fullmatch("[0-9a-f]{20}", recorded) else recorded


def other_names(code: str) -> list[str]:
    """Return what 1.0.0 may have called this code in the names of its shards."""
    _, measure, version = code.rsplit(" ", 2)
    return _HASHES[measure].split() if version == "1" else []
