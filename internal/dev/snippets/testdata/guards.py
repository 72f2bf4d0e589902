from collections.abc import Callable

import callpact

guard: callpact.Guard
messages: list[dict[str, object]]
order_exists: Callable[[str], bool]
run: Callable[[str], str]
