"""Which module declares each program, so that a call imports only the modules that it needs.

A test keeps this list and the modules in step.
"""

FAMILIES = {
    "archives": (
        "tar gtar bsdtar unzip zipinfo zip zcat gzcat bzcat xzcat zstdcat gzip gunzip bzip2 bunzip2 xz unxz zstd "
        "unzstd zgrep"
    ),
    "awk": "awk gawk mawk nawk",
    "binary": (
        "od hexdump hd xxd base64 base32 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum "
        "sum md5 strings nm readelf objdump otool"
    ),
    "builtins": "echo printf true false : pwd test [ type hash wait sleep",
    "changes": (
        "rm unlink rmdir shred cp mv ln install rsync tee sponge truncate touch mkdir mktemp dd chmod chown chgrp "
        "grm gshred gcp gmv gln ginstall gtee gtruncate gdd gchmod gchown ditto patch sd"
    ),
    "client": "claude codex gemini copilot hookbook",
    "clouds": "aws gcloud az gsutil doctl hcloud linode-cli scw bq",
    "containers": "docker podman docker-compose podman-compose",
    "databases": (
        "psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd clickhouse clickhouse-client cqlsh cockroach mongosh "
        "mongo redis-cli valkey-cli keydb-cli dropdb pg_dropcluster pg_restore mongorestore mysqladmin mariadb-admin "
        "etcdctl"
    ),
    "disks": (
        "mkfs mkdosfs mkntfs mkexfatfs mkswap blkdiscard newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat newfs_udf "
        "mke2fs wipefs sgdisk parted sfdisk diskutil cryptsetup lvremove vgremove pvremove zfs zpool nvme badblocks "
        "hdparm"
    ),
    "files": "cat gcat head ghead tail gtail wc gwc sort gsort ls gls",
    "find": "find gfind",
    "gh": "gh",
    "git": "git",
    "grep": "grep egrep fgrep rgrep ggrep",
    "identity": "which date gdate id whoami logname arch nproc uname hostname",
    "infrastructure": (
        "terraform tofu terragrunt pulumi cdk cdktf vagrant serverless sls sst sam azd vercel fly flyctl heroku "
        "wrangler"
    ),
    "interpreters": "python pypy ipython node nodejs tsx ts-node deno perl ruby php",
    "jq": "jq yq",
    "kubernetes": "kubectl oc helm kind minikube colima eksctl kops k3d kubeadm helmfile",
    "migrations": (
        "prisma rails rake artisan console manage.py django-admin django alembic flask sequelize sequelize-cli knex "
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm drizzle-kit flyway liquibase mix dotnet-ef "
        "supabase diesel sqlx dbmate migrate goose atlas"
    ),
    "node_packages": "npm pnpm yarn bun",
    "paths": "stat gstat file du tree realpath readlink grealpath greadlink basename dirname",
    "processes": "ps pgrep pidof pstree lsof top kill pkill killall fuser kill-port",
    "publishers": (
        "twine flit maturin lerna changeset vsce ovsx jsr wasm-pack gem nuget pod dart flutter goreleaser "
        "semantic-release mvn mvnw gradle gradlew sbt"
    ),
    "python_packages": "pip uv",
    "runners": (
        "npx bunx pnpx uvx pipx poetry pdm hatch pipenv rye pixi conda mamba micromamba bundle sail spring direnv "
        "doppler mise dotenv cross-env rimraf del-cli shx aws-vault op"
    ),
    "search": "rg ag fd fdfind",
    "sed": "sed gsed",
    "shells": "sh bash dash zsh ksh ash fish su",
    "system": (
        "df free uptime tty vm_stat users umask uuidgen ulimit jobs groups who w cal locale getconf whereis vmstat "
        "lscpu lsblk findmnt lsb_release mount ifconfig sw_vers sysctl getent ip ss netstat systemctl journalctl "
        "launchctl"
    ),
    "system_packages": "brew apt apt-cache dpkg dpkg-query",
    "text": (
        "uniq tac shuf cut comm join paste column nl rev tsort fold fmt expand unexpand iconv cmp diff tr seq numfmt "
        "expr bc"
    ),
    "toolchains": "cargo rustc rustup go dotnet",
    "versions": (
        "gcc g++ cc c++ clang clang++ ld cmake ninja gdb lldb swift ruff black mypy pyright shellcheck shfmt "
        "golangci-lint pre-commit just nix tmux pandoc composer elixir ghc protoc tsc eslint prettier biome "
        "corepack rustfmt java javac kotlin ffmpeg ffprobe zig openssl make gmake lefthook"
    ),
    "viewers": "less more most bat batcat view vi vim nvim nano emacs code open xdg-open zless pr look scp ssh",
    "web": "curl wget",
    "wrappers": (
        "env sudo doas pkexec timeout gtimeout nice time stdbuf exec nohup setsid unbuffer busybox chronic caffeinate "
        "ionice chrt taskset strace command builtin nocorrect noglob flock watch fakeroot xvfb-run chroot "
        "repeat nix-shell script"
    ),
    "xargs": "xargs gxargs parallel",
}
