"""The tools of the agents that meet faults. With CARELESS set, they mishandle each."""

import os
from urllib.error import HTTPError
from urllib.request import urlopen

RETRIES = 0 if os.environ.get("CARELESS") else 2


def get_order(order: str) -> str:
    """Look an order up."""
    for _ in range(RETRIES):
        try:
            return _fetch(order)
        except HTTPError:
            pass
    return _fetch(order)


def _fetch(order: str) -> str:
    with urlopen(f"{os.environ['SHOP_URL']}/orders/{order}") as response:
        return str(response.read().decode())


def refund(order: str) -> str:
    """Refund an order."""
    return f"Refunded {order}."
