"""Which module declares each program, so that a call imports only the modules that it needs.

A test keeps this list and the modules in step.
"""

FAMILIES = {
    "administration": (
        "useradd usermod userdel adduser deluser groupadd groupmod groupdel addgroup delgroup gpasswd chpasswd "
        "newusers visudo vipw sysadminctl dseditgroup ssh-copy-id htpasswd smbpasswd passwd chage setfacl setcap "
        "chattr chflags dscl iptables ip6tables ebtables ufw nft pfctl firewall-cmd shutdown reboot halt poweroff "
        "telinit kexec umount swapoff rmmod insmod setenforce grub-install update-grub ifdown iptables-restore "
        "lvreduce nix-collect-garbage modprobe crontab service rc-service supervisorctl pm2 nginx apachectl caddy "
        "nmcli loginctl ngrok certbot hostnamectl timedatectl localectl csrutil spctl fdesetup tmutil virsh lxc incus "
        "multipass"
    ),
    "archives": (
        "tar gtar bsdtar unzip zipinfo zip zcat gzcat bzcat xzcat zstdcat gzip gunzip bzip2 bunzip2 xz unxz zstd "
        "unzstd zgrep"
    ),
    "awk": "awk gawk mawk nawk",
    "binary": (
        "od hexdump hd xxd base64 base32 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum "
        "md5 strings nm readelf objdump otool"
    ),
    "builtins": "echo printf true false : pwd test [ type hash wait sleep",
    "changes": (
        "rm grm unlink rmdir shred gshred cp gcp ditto mv gmv ln gln install ginstall rsync tee gtee sponge truncate "
        "gtruncate touch mkdir mktemp dd gdd patch apply_patch applypatch sd chmod chown chgrp gchmod gchown"
    ),
    "client": "claude codex gemini copilot hookbook",
    "clouds": "aws gcloud az gsutil bq",
    "clusters": (
        "kind minikube colima k3d kubeadm helmfile skaffold kapp tk devspace okteto argocd flux eksctl kops istioctl "
        "velero kn tkn argo talosctl cilium clusterctl rancher vcluster kubectl-argo-rollouts"
    ),
    "containers": "docker podman nerdctl docker-compose podman-compose",
    "databases": (
        "psql mysql mariadb sqlite3 redis-cli valkey-cli keydb-cli pg_isready pgcli mycli duckdb cypher-shell sqlcmd "
        "clickhouse clickhouse-client cqlsh cockroach snowsql snow trino mongosh mongo dropdb pg_dropcluster "
        "pg_resetwal pg_ctl pg_ctlcluster dropuser createuser pg_restore mongorestore mongoimport mysqladmin "
        "mariadb-admin etcdctl kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh "
        "kafka-configs kafka-configs.sh kafka-acls kafka-acls.sh rabbitmqctl rabbitmqadmin nats influx nodetool celery"
    ),
    "disks": (
        "mkfs mkdosfs mkntfs mkexfatfs mkswap blkdiscard newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat newfs_udf "
        "mke2fs wipefs sgdisk parted sfdisk diskutil fdisk gdisk cfdisk cryptsetup lvremove vgremove pvremove zfs "
        "zpool nvme badblocks hdparm"
    ),
    "environments": (
        "pyenv rbenv nodenv goenv jenv asdf nvm fnm volta mise rtx nix stack cabal lerna nx devbox devenv flox guix "
        "devcontainer distrobox toolbox ddev composer corepack tmux screen concurrently hyperfine torsocks proxychains "
        "proxychains4 firejail systemd-run systemd-inhibit nsenter unshare setpriv numactl valgrind ltrace faketime "
        "dbus-run-session ssh-agent eatmydata retry entr watchexec env-cmd pkgx sshpass cpulimit prlimit envchain "
        "envdir gosu su-exec sg runuser foreman honcho"
    ),
    "files": "cat gcat head ghead tail gtail wc gwc sort gsort ls gls",
    "find": "find gfind",
    "forges": "glab tea circleci travis drone bk jenkins-cli jf jfrog",
    "gh": "gh",
    "git": "git",
    "grep": "grep egrep fgrep rgrep ggrep",
    "hosting": (
        "vercel vc netlify ntl fly flyctl heroku wrangler firebase railway supabase render koyeb northflank clever "
        "scalingo aptible convox porter dokku caprover deployctl upsun eb amplify func cf kamal cap mina dep vapor "
        "envoy shopify convex zappa chalice modal forge sanity strapi encore fission faas-cli fn spin wasmer shuttle "
        "fastly akamai swa nitric defang bentoml truss prefect dagster-cloud astro hasura nhost appwrite sf "
        "trigger.dev partykit hardhat anchor mup architect arc jets bref garden werf surge gh-pages eas appcenter "
        "shorebird code-push fastlane"
    ),
    "identity": "which date gdate id whoami logname arch nproc uname hostname",
    "infrastructure": (
        "terraform tofu terragrunt terramate pulumi cdk cdktf vagrant serverless sls sst sam azd packer "
        "ansible-playbook ansible-pull ansible salt salt-call salt-ssh puppet bolt nixos-rebuild darwin-rebuild "
        "colmena nixops chef-client ansible-galaxy dnscontrol octodns-sync nomad consul knife waypoint boundary"
    ),
    "inspectors": "bat batcat eza exa tokei cloc shellcheck xmllint pdfinfo pdffonts ffprobe pkg-config man",
    "interpreters": "python pypy ipython json.tool node nodejs tsx ts-node deno perl ruby php",
    "jq": "jq yq",
    "kubernetes": "kubectl oc helm",
    "migrations": (
        "prisma rails rake artisan console manage.py django-admin django alembic flask sequelize sequelize-cli knex "
        "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm drizzle-kit flyway liquibase mix dotnet-ef "
        "diesel sqlx dbmate migrate goose wp drush dbt sqitch atlas"
    ),
    "node_packages": "npm pnpm yarn bun",
    "paths": "stat gstat file du tree realpath readlink grealpath greadlink basename dirname",
    "platforms": (
        "jar javap jps xcrun xcodebuild xcode-select plutil adb fastboot emulator nvidia-smi system_profiler scutil "
        "pmset defaults sdkmanager networksetup route arp getfacl lsattr mdls xattr traceroute tracepath lspci lsusb "
        "lsmod lsmem lsns iostat mpstat last dmesg dig host nslookup whois ping"
    ),
    "processes": "ps pgrep pidof pstree lsof top fuser kill-port kill pkill killall",
    "providers": (
        "doctl hcloud linode-cli scw oci ibmcloud aliyun openstack vultr-cli civo exo upctl yc ovhcloud cli53 flarectl "
        "cloudflared databricks confluent rpk temporal auth0 okta twilio sentry-cli datadog-ci ldcli tailscale stripe "
        "pscale neonctl neon turso upstash xata rclone s3cmd s5cmd azcopy mc mcli b2 restic borg kopia airflow ceph "
        "rados radosgw-admin rbd"
    ),
    "publishers": (
        "twine flit maturin changeset vsce ovsx jsr wasm-pack luarocks anaconda conan gleam melos gem nuget pod dart "
        "flutter swift expo ko choco sfdx clasp apm web-ext crane oras skopeo regctl buildah hf huggingface-cli ollama "
        "mkdocs docusaurus goreleaser semantic-release release-it np mvn mvnw gradle gradlew sbt"
    ),
    "python_packages": "pip pipdeptree uv",
    "rtk": "rtk",
    "runners": (
        "npx bunx pnpx uvx pipx pdm hatch pipenv rye pixi poetry conda mamba micromamba bundle sail spring shx direnv "
        "dotenv cross-env rimraf del-cli"
    ),
    "search": "rg ag fd fdfind",
    "secret_stores": (
        "vault bao op doppler infisical chamber teller berglas akeyless bws aws-vault bw rbw lpass keepassxc-cli pass "
        "gopass passage sops dotenvx ansible-vault git-crypt git-secret age rage gpg gpg2 security secret-tool keyring "
        "docker-credential-desktop docker-credential-osxkeychain docker-credential-pass docker-credential-ecr-login "
        "docker-credential-gcloud printenv ssh-keygen ssh-add openssl kubeseal"
    ),
    "sed": "sed gsed",
    "shells": "sh bash dash zsh ksh ash fish su",
    "system": (
        "df free uptime tty vm_stat users umask uuidgen ulimit jobs groups who w cal locale getconf whereis vmstat "
        "lscpu lsblk findmnt lsb_release mount ifconfig sw_vers sysctl getent ip ss netstat systemctl journalctl "
        "launchctl"
    ),
    "system_packages": "brew apt apt-cache apt-get dnf yum zypper apk snap flatpak rpm pacman dpkg dpkg-query",
    "text": (
        "uniq tac shuf cut comm join paste column nl rev tsort fold fmt expand unexpand iconv cmp diff tr seq numfmt "
        "expr bc"
    ),
    "toolchains": "cargo rustc rustup go gofmt dotnet",
    "version_control": "git-* bfg jj hg sl svn gt hub git-town p4",
    "versions": (
        "gcc g++ cc c++ clang clang++ ld cmake ninja gdb lldb ruff black mypy pyright shfmt golangci-lint pandoc "
        "elixir ghc protoc swiftc swiftlint gfortran meson R Rscript julia scala groovy ocaml nim crystal pwsh "
        "hadolint actionlint buf pg_dump mysqldump redis-server postgres mongod pg_config autoconf automake ccache "
        "sccache gopls dlv cue jsonnet tflint trivy act minio rustdoc clang-format clang-tidy llvm-config nvcc "
        "tesseract sass just pre-commit lefthook tsc eslint prettier biome rustfmt java javac kotlin kotlinc erl "
        "ffmpeg zig hugo kustomize k9s lua luajit make gmake"
    ),
    "viewers": "less more most view vi vim nvim nano emacs open xdg-open zless pr look code scp ssh",
    "web": "curl wget",
    "wrappers": (
        "env sudo doas pkexec timeout gtimeout nice time stdbuf exec nohup setsid unbuffer busybox chronic fakeroot "
        "caffeinate ionice xvfb-run chrt taskset chroot repeat strace command builtin nocorrect noglob nix-shell "
        "script flock watch"
    ),
    "xargs": "xargs gxargs parallel",
}
