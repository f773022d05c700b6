"""Hosting platforms, and the tools that deploy to servers and app stores."""

from __future__ import annotations

from .declaration import Hazard
from .phrases import service, tool

PROGRAMS = [
    service(
        "vercel vc",
        "-S|--scope= --prod",
        "-t|--token= --cwd= --target= -e|--env= -y|--yes --prebuilt",
        queries="--version -v",
        configured=True,
        lookups="whoami, ls|list ..., inspect|logs *, project|projects|domains|teams|alias|certs|dns|env ls|list",
        harmless="pull, env pull, switch, build, dev, ls|list",
        dangers={Hazard.TEARDOWN: "remove|rm", Hazard.DEPLOY: "--prod, --prebuilt, $, .|./*, alias *.*"},
        wraps="env run",
    ),
    service(
        "netlify ntl",
        "--json",
        configured=True,
        lookups="status, sites:list",
        harmless="functions:create|functions:invoke|functions:build|functions:serve, switch, open*",
        dangers={
            Hazard.PRINT_SECRET: "env:get, env:list --plain|--json",
            Hazard.DEPLOY: "api create*|update*|delete*|restore*|rollback*",
        },
        wraps="dev:exec",
    ),
    service(
        "fly flyctl",
        "-a|--app= -j|--json -n|--no-tail --all",
        "-C|--command=",
        queries="version --version",
        lookups="""status|logs|releases, auth whoami, scale show, platform regions,
        apps|volumes|secrets|certs|ips|regions|orgs|checks|postgres list|ls""",
        early="-a",
        harmless="deploy --build-only, config save|validate, version, agent, proxy, launch --no-deploy",
        dangers={Hazard.DEPLOY: "scale count|vm|memory, ssh console -C=*, set-pipeline|sp"},
    ),
    service(
        "heroku",
        "-a|--app= -r|--remote= --json -n|--num= -t|--tail -A|--all",
        queries="--version version -v",
        lookups="""ps|apps|apps:info|info|logs|releases|addons|domains|pipelines|buildpacks|status|whoami|auth:whoami,
        pg:info|pg:backups|redis:info|maintenance|access|teams|regions|stack""",
        harmless="git:remote|git:clone, container:login",
        dangers={
            Hazard.DROP_DATABASE: "pg:reset|pg:backups:restore|pg:copy|pg:push",
            Hazard.PRINT_SECRET: "config $, config:get|releases:info, *:credentials|*:credentials:url|pg:backups:url",
            Hazard.DEPLOY: "pg:killall",
        },
    ),
    service(
        "wrangler",
        "--name= -e|--env= --json",
        queries="--version -v",
        configured=True,
        lookups="""whoami, deployments|versions|secret|d1|queues list, deployments status, r2 bucket list,
        kv namespace list, pages project|deployment list""",
        harmless="--local, types, pages dev, pages functions build, d1 migrations create",
        dangers={Hazard.DROP_DATABASE: "d1 delete", Hazard.DEPLOY: "d1 execute --remote, d1 migrations apply --remote"},
        not_by_verb="d1 execute|migrations",
    ),
    service(
        "firebase",
        "-P|--project= --json",
        queries="--version -V",
        configured=True,
        lookups="projects:list|apps:list|login:list|hosting:sites:list|hosting:channel:list|functions:log",
        harmless="use, target:*, experiments:*, setup:*",
        dangers={
            Hazard.DROP_DATABASE: "firestore:delete|firestore:databases:delete|database:remove",
            Hazard.PRINT_SECRET: "functions:config:get|auth:export|login:ci",
            Hazard.DEPLOY: "hosting:clone|appdistribution:distribute",
        },
    ),
    service(
        "railway",
        "--json",
        lookups="whoami|status|list|logs",
        wraps="run",
        dangers={Hazard.DEPLOY: "variables --set=*", Hazard.PRINT_SECRET: "variables|variable|vars $, variable list"},
    ),
    service(
        "supabase",
        "--project-ref=",
        queries="--version -v",
        configured=True,
        lookups="projects|functions|orgs list",
        harmless="""start|stop|gen|bootstrap, functions new|serve, migration new, db start|pull|dump, db push --local,
        test""",
        dangers={
            Hazard.DROP_DATABASE: "db reset",
            Hazard.PRINT_SECRET: "projects api-keys",
            Hazard.DEPLOY: "migration up --linked",
        },
        not_by_verb="migration up|down",
    ),
    service(
        "render koyeb northflank clever scalingo aptible convox porter dokku caprover deployctl upsun eb amplify func",
        harmless="start, mock, sandbox $, pull, add|configure|codegen, workspace set, use",
        dangers={Hazard.PRINT_SECRET: "printenv, config:show|config:get", Hazard.DEPLOY: "setenv, pipeline-deploy"},
    ),
    service(
        "cf",
        queries="version --version",
        lookups="apps|services|routes|orgs|spaces",
        dangers={Hazard.PRINT_SECRET: "env|service-key", Hazard.DEPLOY: "restage|map-route|unmap-route"},
    ),
    service(
        "kamal",
        harmless="build",
        dangers={Hazard.TEARDOWN: "remove", Hazard.DEPLOY: "setup|upgrade, * boot"},
    ),
    # Other programs have these names too, such as Capacitor's `cap`.
    tool(
        """cap mina dep vapor envoy shopify convex zappa chalice modal forge sanity strapi encore fission
        faas-cli fn spin wasmer shuttle fastly akamai swa nitric defang bentoml truss prefect dagster-cloud
        astro hasura nhost appwrite sf trigger.dev partykit hardhat anchor mup architect arc jets bref garden werf""",
        harmless="-n, ... deploy:check, --network=localhost|hardhat, project deploy validate|preview|report",
        dangers={
            Hazard.TEARDOWN: "undeploy",
            Hazard.DEPLOY: """deploy|deploy:*|rollback, * deploy|deploy:*|rollback, theme push|publish,
            script --broadcast, compute publish, migrate|metadata apply, converge""",
            Hazard.PRINT_SECRET: "env get|list",
        },
        live="update",
    ),
    tool("surge gh-pages", dangers={Hazard.TEARDOWN: "teardown", Hazard.DEPLOY: "*/*|.|dist|build, -d|--dist=*"}),
    tool(
        "eas",
        queries="--version -v",
        lookups="whoami",
        dangers={
            Hazard.PUBLISH: """update|submit|deploy, update:republish|update:delete|update:roll*|channel:edit,
            build --auto-submit, metadata:push""",
            Hazard.DEPLOY: "env:create|env:update|env:delete|env:push|secret:create|secret:delete|secret:push",
        },
    ),
    tool("appcenter shorebird code-push", dangers={Hazard.PUBLISH: "release*|patch|promote, * release*|promote"}),
    tool(
        "fastlane",
        dangers={
            Hazard.TEARDOWN: "match nuke",
            Hazard.PUBLISH: "... deliver|supply|pilot|release|deploy*|beta|appstore|testflight|upload_to_*",
        },
    ),
]
