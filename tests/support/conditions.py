"""Conditions and calls, with what the real client does. The end-to-end tests hold `lets_through` against it."""

COMMAND_CONDITIONS = [
    *("Bash", "Bash(*)", "Bash()", "Bash(touch *)", "Bash(touch:*)", "Bash(touch*)", "Bash(touch)", "Bash(touch a)"),
    *("Bash(* a)", "Bash(touch * b)", "Bash(*touch*)", "Bash(touch a *)", "Bash(touch a && ls)", "Bash(sudo *)"),
    *("bash(touch *)", "touch *", "Bash(touch *) ", "*", "Monitor", "Monitor(touch *)", "Bash(* > f)", "Bash(FOO=1 *)"),
]
PATH_CONDITIONS = [
    *("Write", "Edit|Write", "W*", "Write(*.ts)", "Edit(*.ts)", "Write(src/*.ts)", "Write(src/**)", "Write(**/*.ts)"),
    *("Write(/src/*)", "Write(./src/*)", "Write(~/project/src/*)", "Write(src)", "Write(//**/a.py)", "Write(./a.ts)"),
    *("Read(.env)", "Write(*.{ts,py})", "Write(src/)", "Write(~/**)", "Write(**)", "Write(./**)"),
]
# Each is harmless, and the test's hook refuses them all.
COMMANDS = [
    *("touch a", "touch", "touchy a", "touch  a", "touch a b", "'touch' 'a'", 'touch "a b"', "touch a\\ b", "ls"),
    *("ls && touch a", "ls | touch a", "ls\ntouch a", "(touch a)", "ls; touch a &", "touch a > f", "touch a 2>&1"),
    *("FOO=1 touch a", "timeout 5 touch a", "env touch a", "env FOO=1 touch a", "sudo touch a", "command touch a"),
    *("ls | xargs touch a", "nice -n 1 touch a", "time touch a", "5 touch a", "if ls; then touch a; fi", "! touch a"),
    *("/usr/bin/touch a", "bash -c 'touch a'", "echo touch a", "echo 'x; touch a'", 'echo "x \\"; touch a"'),
    *("find . -exec touch a +", "ls # ; touch a", "cat <<'E'\ntouch a\nE", "echo $(touch a)", "echo $FOO", "ls > a"),
    *("touch \"$(cat <<'E'\na\nE\n)\"", "for f in a; do touch $f; done", "echo 'b > c' a", "touch '#' b", "touch 'a"),
]
PATHS = ["a.ts", "a.py", "src/a.ts", "src/d/a.ts", "lib/src/a.ts", "lib/a.ts", "../o.ts", "A.TS", "SRC/a.ts"]
