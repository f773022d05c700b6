"""Programs that change the machine itself: its accounts, firewall, services, schedule and power."""

from __future__ import annotations

from .declaration import HELP, Call, Hazard, Parsed, Program, changing, dangerous
from .phrases import tool


def _crontab(call: Call, parsed: Parsed) -> None:
    if parsed.operands or not parsed.has("-l") or parsed.has("-r", "-e"):
        call.hazard(Hazard.CHANGE_SYSTEM)


def _firewall(call: Call, parsed: Parsed) -> None:
    if any(word.startswith(("--add-", "--remove-", "--set-", "--change-", "--panic-on")) for word in call.args):
        call.hazard(Hazard.GRANT_ACCESS)


PROGRAMS = [
    dangerous(
        """useradd usermod userdel adduser deluser groupadd groupmod groupdel addgroup delgroup gpasswd chpasswd
        newusers visudo vipw sysadminctl dseditgroup ssh-copy-id htpasswd smbpasswd""",
        Hazard.GRANT_ACCESS,
        unless="--version",
    ),
    dangerous("passwd chage", Hazard.GRANT_ACCESS, unless="-S|--status --list"),
    dangerous("setfacl setcap chattr chflags", Hazard.PERMISSIONS, unless="--test"),
    tool(
        "dscl",
        queries="",
        dangers={Hazard.GRANT_ACCESS: "-create|-append|-delete|-passwd|-merge, * create|append|delete|passwd"},
    ),
    dangerous(
        "iptables ip6tables ebtables",
        Hazard.GRANT_ACCESS,
        "-t|--table= -j|--jump=",
        when="-A|--append|-I|--insert|-D|--delete|-R|--replace|-F|--flush|-X|--delete-chain|-P|--policy",
    ),
    tool(
        "ufw nft pfctl",
        harmless="--check|-c|-n",
        dangers={
            Hazard.GRANT_ACCESS: """allow|deny|reject|limit|enable|disable|reset|default|delete|insert|route|add|flush,
            -d|-e, -f|-F=*"""
        },
    ),
    changing("firewall-cmd", then=_firewall, note="Changing a rule falls under the rule `grant-access`."),
    dangerous("shutdown reboot halt poweroff telinit kexec", Hazard.CHANGE_SYSTEM, unless="-c --show"),
    dangerous(
        """umount swapoff rmmod insmod setenforce grub-install update-grub ifdown iptables-restore lvreduce
        nix-collect-garbage""",
        Hazard.CHANGE_SYSTEM,
        unless="--dry-run",
    ),
    dangerous("modprobe", Hazard.CHANGE_SYSTEM, when="-r|--remove", unless="-n|--dry-run"),
    Program(
        "crontab",
        "-l",
        "-r -e -u=",
        queries=HELP,
        then=_crontab,
        note="`-l`. Any change falls under the rule `change-system`.",
    ),
    tool(
        "service rc-service supervisorctl",
        dangers={Hazard.CHANGE_SYSTEM: "* stop|restart|reload|force-reload, stop|restart|shutdown|reload"},
    ),
    tool(
        "pm2",
        queries="",
        dangers={Hazard.KILL: "kill, delete|stop all", Hazard.DEPLOY: "deploy"},
        live="restart|reload|stop",
    ),
    tool(
        "nginx apachectl caddy",
        queries="-v version",
        dangers={Hazard.CHANGE_SYSTEM: "-s=*, stop|restart|graceful|reload"},
    ),
    tool(
        "nmcli loginctl",
        approves="device|general status, connection show, list-sessions|list-users",
        dangers={Hazard.CHANGE_SYSTEM: "networking|radio ... off, c* down|delete|modify, terminate-*|kill-*"},
    ),
    tool("ngrok", queries="--version version", dangers={Hazard.GRANT_ACCESS: "http|tcp|tls|start"}),
    tool("certbot", dangers={Hazard.TEARDOWN: "revoke|delete"}),
    tool(
        "hostnamectl timedatectl localectl",
        approves="$, status|show|list-timezones|list-locales",
        dangers={Hazard.CHANGE_SYSTEM: "set-*, hostname *"},
    ),
    tool(
        "csrutil spctl fdesetup tmutil",
        "--status",
        queries="",
        approves="status, --status",
        dangers={
            Hazard.CHANGE_SYSTEM: "disable|clear, --master-disable|--global-disable",
            Hazard.TEARDOWN: "delete|deletelocalsnapshots",
        },
    ),
    tool("virsh lxc incus multipass", dangers={Hazard.TEARDOWN: "destroy|undefine|delete|purge|vol-delete"}),
]
