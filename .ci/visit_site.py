"""Follow every link within the site at the given address, and the notebooks' link to the wheel."""

import re
import sys
import time
from urllib.error import URLError
from urllib.parse import urldefrag, urljoin
from urllib.request import ProxyHandler, build_opener

from bs4 import BeautifulSoup

site, opener = sys.argv[1], build_opener(ProxyHandler({}))
for _ in range(100):
    try:
        opener.open(site, timeout=60).close()
        break
    except URLError:
        time.sleep(0.1)

waiting, seen = [site], set()
while waiting:
    if (address := waiting.pop()) in seen or not address.startswith(site):
        continue
    seen.add(address)
    with opener.open(address, timeout=60) as response:
        content, kind = response.read(), response.headers.get_content_type()
    if kind == "text/html":
        links = BeautifulSoup(content, "html.parser").select("a[href]")
        waiting += [urldefrag(urljoin(address, str(link["href"]))).url for link in links]
    elif address.endswith(".ipynb"):
        (wheel,) = re.findall(r"http[^\"\\]+\.whl", content.decode())
        assert wheel.startswith(site) and b'"solution"' not in content, address
        waiting.append(wheel)

for ending in (".whl", ".ipynb", "report/index.html", "report/playground.html"):
    assert any(address.endswith(ending) for address in seen), f"no link ends with {ending}"
print(f"All {len(seen)} addresses within the site answer.")
