"""curl and wget. Only a GET of a literal address, printed and not saved, is approved."""

from __future__ import annotations

from .declaration import HELP, UNKNOWN, Arg, Call, Hazard, Parsed, Program, is_known

# Any other header may carry a credential, change the method or reach another host.
_HEADERS = """accept accept-encoding accept-language cache-control content-type if-modified-since if-none-match origin
    pragma range referer user-agent x-github-api-version"""
_THIS_MACHINE = ("127.0.0.1", "0.0.0.0", ".localhost", ".test", ".local")


def check_request(call: Call, methods: list[Arg], headers: list[Arg]) -> None:
    for method in methods:
        if method.upper() not in ("GET", "HEAD"):
            call.unknown(f"`{call.name}` sends a `{method}` request")
    for header in headers:
        if header.partition(":")[0].lower() not in _HEADERS.split() or not header.isprintable():
            call.unknown(f"`{call.name}` sends the header `{header.partition(':')[0]}`")


def _fetch(call: Call, urls: list[Arg], texts: list[Arg]) -> None:
    call.withhold_if(texts, "\n", "\r", why="may add to the request")
    if not urls:
        call.unknown(f"`{call.name}` is given no address")
    for url in urls:
        call.fetches(url)
        scheme, _, rest = url.partition("://")
        if scheme.lower() == "file":
            call.reads("/" + rest.partition("/")[2])
        if scheme.lower() not in ("http", "https") or not is_known(url) or "@" in rest.partition("/")[0]:
            call.unknown(f"`{url}` is not a literal http(s) address without credentials")


def _saved_name(url: str) -> str:
    return url.partition("://")[2].partition("?")[0].partition("/")[2].rpartition("/")[2] or UNKNOWN


def _changes_service(call: Call, method: str, urls: list[Arg]) -> None:
    if method not in ("DELETE", "PUT", "PATCH"):  # a POST is as often a query
        return
    hosts = [url.split("://", 1)[-1].partition("/")[0].partition(":")[0] for url in urls]
    if any(is_known(host) and "." in host and not host.endswith(_THIS_MACHINE) for host in hosts):
        if method == "DELETE":
            call.hazard(Hazard.TEARDOWN)
        elif call.names_production():
            call.hazard(Hazard.DEPLOY)


def _curl(call: Call, parsed: Parsed) -> None:
    urls = parsed.operands + parsed.values("--url")
    _fetch(call, urls, parsed.values("-A", "-e", "-r"))
    check_request(call, parsed.values("-X"), parsed.values("-H"))
    call.withhold_if(parsed.values("-w"), "%output", "@", why="may read or write a file")
    if not parsed.has("-g"):
        call.withhold_if(urls, "{", "[", why="may stand for several addresses")
    _changes_service(call, "".join(parsed.values("-X")[-1:]).upper(), urls)
    for value in parsed.values("-d", "-H", "-w"):
        if value.startswith("@"):
            call.reads(value[1:])
    for value in parsed.values("-F", "--data-urlencode"):
        name, mark, file = value.replace("=<", "=@").partition("@")
        if mark and "=" not in name[:-1]:
            call.reads(file.partition(";")[0])
    for folder in parsed.values("--output-dir"):
        call.enters(folder)
    for file in parsed.values("-o") + [_saved_name(url) for url in urls if parsed.has("-O")]:
        if file != "-":
            call.writes(file)


def _wget(call: Call, parsed: Parsed) -> None:
    _fetch(call, parsed.operands, parsed.values("-U"))
    check_request(call, parsed.values("--method"), parsed.values("--header"))
    if not parsed.has("-O", "--spider"):
        for url in parsed.operands:
            call.writes("/".join([*parsed.values("-P")[-1:], _saved_name(url)]))


PROGRAMS = [
    Program(
        "curl",
        """-s|--silent -S|--show-error -L|--location -f|--fail --fail-with-body -i|--include -I|--head -v|--verbose
        -k|--insecure -N|--no-buffer -g|--globoff -G|--get -q|--disable -4|--ipv4 -6|--ipv6 -#|--progress-bar
        --no-progress-meter --compressed --http1.0 --http1.1 --http2 --tlsv1.2 --tlsv1.3 -m|--max-time=
        --connect-timeout= --max-redirs= --max-filesize= --limit-rate= --retry= --retry-delay= --retry-max-time=
        --retry-connrefused --retry-all-errors -A|--user-agent= -e|--referer= -r|--range= -H|--header= -X|--request=
        -w|--write-out= --url= -o|--output= -D|--dump-header=write""",
        """-O|--remote-name|--remote-name-all --output-dir= -d|--data|--data-binary|--data-ascii|--json= --data-raw=
        --data-urlencode= -F|--form= --form-string= -T|--upload-file=read -K|--config=read -b|--cookie=
        -c|--cookie-jar=write -u|--user= -x|--proxy= --resolve= --connect-to= --unix-socket= -E|--cert= --key=
        --cacert= --netrc-file= --trace=write --trace-ascii=write --stderr=write --libcurl=write --etag-save=write
        --proto= --oauth2-bearer= -C|--continue-at= -z|--time-cond=""",
        queries=f"{HELP} -V -h",
        then=_curl,
        note="GET or HEAD of a literal http(s) address, with common headers, to standard output or `/dev/null`.",
    ),
    Program(
        "wget",
        """-O|--output-document=write -q|--quiet -nv|--no-verbose -v|--verbose -S|--server-response --spider
        -T|--timeout= -t|--tries= --max-redirect= -U|--user-agent= --header= --method= --no-check-certificate
        --no-hsts --no-config --content-on-error -4|--inet4-only -6|--inet6-only""",
        """-P|--directory-prefix= -o|--output-file=write -a|--append-output=write -i|--input-file=read --post-data=
        --post-file=read --body-data= --body-file=read -e|--execute= --config=read --save-cookies=write
        --load-cookies=read --hsts-file=write --user= --password=""",
        queries=f"{HELP} -V -h",
        then=_wget,
        note="As curl, with `-O -` or `--spider`. Without `--no-hsts`, wget may note the host in `~/.wget-hsts`.",
    ),
]
