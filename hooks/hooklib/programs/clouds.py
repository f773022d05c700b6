"""The command lines of AWS, Google Cloud and Azure.

Their verbs are too many to trust by name: `lambda list-functions` prints secrets and `s3api get-object`
writes a file. So what is approved is listed service by service, and only dangers are found by their verb.
"""

from __future__ import annotations

from .declaration import Arg, Call, Hazard, Parsed
from .phrases import service, tool

_AWS = """apigateway get-rest-apis, apigatewayv2 get-apis, autoscaling describe-auto-scaling-groups,
    ce get-cost-and-usage, cloudformation describe-stacks|describe-stack-events|describe-stack-resources,
    cloudfront list-invalidations, cloudtrail describe-trails, cloudwatch get-metric-statistics,
    codepipeline get-pipeline-state,
    ec2 describe-instances|describe-instance-status|describe-instance-types|describe-images|describe-volumes,
    ec2 describe-nat-gateways|describe-internet-gateways|describe-network-interfaces|describe-network-acls,
    ec2 describe-regions|describe-availability-zones|describe-addresses|describe-key-pairs|describe-tags,
    ec2 describe-snapshots|describe-vpcs|describe-subnets|describe-security-groups|describe-route-tables,
    ec2 describe-vpc-endpoints|describe-launch-templates|describe-security-group-rules|describe-account-attributes,
    ecs describe-clusters|describe-services, ecs describe-tasks, elbv2 describe-listeners|describe-target-health,
    elbv2 describe-load-balancers|describe-target-groups, events list-rules,
    iam get-policy-version|get-role-policy|get-account-summary, iam get-user|get-role|get-policy,
    lambda get-account-settings, lambda list-aliases|list-layers|list-event-source-mappings,
    logs filter-log-events|get-log-events, logs tail *, organizations describe-organization,
    route53 get-hosted-zone, s3 ls ...,
    s3api get-bucket-policy|get-bucket-acl|get-bucket-tagging|get-bucket-versioning|get-bucket-encryption,
    s3api head-bucket|head-object|get-bucket-location, secretsmanager describe-secret,
    sqs get-queue-url, ssm describe-instance-information|list-documents, ssm describe-parameters,
    sts get-caller-identity"""
# For these services, no operation with that verb prints an environment or a key.
_AWS_BY_SERVICE = """iam|s3api|ecs|ecr|eks|sns|sqs|kms|acm|route53|cloudformation|cloudwatch|logs|dynamodb list-*,
    kinesis|stepfunctions|glue|athena|codebuild|codepipeline|organizations|sagemaker|bedrock|secretsmanager list-*,
    rds|elasticache|efs|redshift|cloudwatch|logs|dynamodb|ecr|kms|acm|eks describe-*"""
_GCLOUD = """projects list, projects describe|get-iam-policy *, storage ls ..., storage buckets list,
    components|services|organizations|secrets|functions|builds list, secrets describe *, secrets versions list *,
    compute instances|disks|networks|zones|regions|images|addresses|firewall-rules|snapshots list|describe ...,
    compute networks subnets list|describe ..., compute machine-types|forwarding-rules|routes list,
    container clusters|node-pools|images list, run services|revisions|jobs list, logging read ...,
    sql instances|databases|backups list, iam service-accounts|roles list, pubsub topics|subscriptions list,
    artifacts repositories list, artifacts docker images list *, app services|versions list,
    dns managed-zones|record-sets list, billing accounts list, redis instances list, sql instances describe *,
    compute instance-groups|backend-services|url-maps|routers|ssl-certificates|health-checks|operations list,
    sql operations|users|tiers list, spanner|bigtable instances list, kms keyrings|keys list, logging logs|sinks list,
    tasks queues list, workflows list, firestore databases list, app describe, storage buckets describe *"""
_AZ = """network dns zone list, network vnet subnet list, network nsg rule list, vm list-sizes|list-ip-addresses,
    aks get-versions|get-upgrades, provider list, monitor activity-log list, redis|cosmosdb|identity|snapshot list,
    ad user|group|app|sp list, keyvault secret|key|certificate list,
    account list-locations, aks nodepool list, appservice plan list, ad signed-in-user show,
    postgres flexible-server list, group|resource|vm|vmss|disk|aks|acr|keyvault list|show,
    webapp|functionapp list|show, storage account list|show, network vnet|nsg|nic|public-ip|lb list|show,
    storage container|blob list,
    sql server|db list|show, acr repository list|show-tags, role assignment|definition list"""


# Their full records hold environment variables or a cluster's keys.
_TABLE_ONLY = ("functions", "builds", "run", "clusters", "versions")
_THIS_MACHINE = "*//localhost:*|*//127.0.0.1:*"


def _gcloud(call: Call, parsed: Parsed) -> None:
    _in_host_name(call, parsed.values("--region", "--location"))
    words = parsed.operands
    if parsed.has("--format") and words[:1] != ["secrets"] and any(word in _TABLE_ONLY for word in words[:2]):
        call.unknown("with `--format`, this `gcloud` command can print secrets")
    if words[:1] == ["config"]:
        call.withhold_if(words[2:], "proxy", "password", "token", "secret", why="may hold a secret")


def _in_host_name(call: Call, values: list[Arg]) -> None:
    """The client builds a host's name from such a value, and sends its token there."""
    call.withhold_if(values, ".", "/", "#", "?", "@", ":", "\\", why="may point the client at another host")


def _aws(call: Call, parsed: Parsed) -> None:
    _in_host_name(call, parsed.values("--region"))
    _uploads(call, parsed)


def _az(call: Call, parsed: Parsed) -> None:
    registries = parsed.values("-n") if parsed.operands[:1] == ["acr"] else []
    _in_host_name(call, parsed.values("--vault-name", "--account-name") + registries)


def _uploads(call: Call, parsed: Parsed) -> None:
    """`s3 cp` and its kin send the local files that they are given."""
    if "://" in "".join(parsed.operands[-1:]) and {"cp", "mv", "sync", "rsync"}.intersection(parsed.operands[:2]):
        for source in parsed.operands[1:-1]:
            if "://" not in source and source not in ("cp", "mv", "sync", "rsync"):
                call.reads(source)


def _bigquery(call: Call, parsed: Parsed) -> None:
    if "query" in parsed.operands[:2] and not parsed.surely_has("--dry_run"):
        from .sql import runs_sql

        runs_sql(in_operands=True)(call, parsed)


PROGRAMS = [
    service(
        "aws",
        """--profile= --region= --output= --query= --no-cli-pager --no-paginate --max-items= --page-size= --recursive
        --human-readable --summarize --bucket= --prefix= --key= --delimiter= --filters= --instance-ids= --image-ids=
        --group-ids= --vpc-ids= --owners= --name= --names= --user-name= --role-name= --policy-arn= --stack-name=
        --cluster= --clusters= --cluster-name= --services= --repository-name= --table-name= --function-name=
        --db-instance-identifier= --log-group-name= --log-group-name-prefix= --log-stream-name= --filter-pattern=
        --start-time= --end-time= --since= --limit= --hosted-zone-id= --namespace= --follow --service-name= --tasks=
        --secret-id= --queue-name= --max-results= --target-group-arn= --load-balancer-arn= --certificate-arn= --id=
        --version-id= --policy-name= --stack-status-filter= --time-period= --granularity= --metrics= --format=
        --topic-arn= --key-id= --group-name= --db-cluster-identifier= --scope=
        --nodegroup-name= --state-machine-arn= --subnet-ids= --volume-ids= --owner-ids= --state-value=""",
        "--delete --endpoint-url=",
        approves="configure list|list-profiles, configure get region|output",
        lookups=f"{_AWS}, {_AWS_BY_SERVICE}",
        early="--profile --region --output --query --no-cli-pager --no-paginate",
        harmless=f"""--endpoint-url={_THIS_MACHINE}, --generate-cli-skeleton, configure set|sso|import,
        sso login|logout, eks update-kubeconfig, logs|athena start-query*|stop-query*|start-live-tail,
        cloudformation create-change-set|package, cloudformation deploy --no-execute-changeset, codeartifact login,
        secretsmanager get-random-password""",
        dangers={
            Hazard.TEARDOWN: "s3 sync --delete, kms schedule-key-deletion",
            Hazard.PRINT_SECRET: """ssm get-parameter* --with-decryption, configure export-credentials, kms decrypt,
            configure get *secret*|*token*, sts assume-role*, * generate-db-auth-token, kms generate-data-key,
            apigateway get-api-key* --include-value|--include-values, lambda get-function* --query=*Environment*""",
            Hazard.GRANT_ACCESS: "s3 --acl=public*, s3 presign, * modify-*-attribute --launch-permission",
            Hazard.DEPLOY: "s3 cp|sync * s3://*, s3 mv|mb|website, ssm start-session",
        },
        not_by_verb="s3 cp|sync",
        then=_aws,
    ),
    service(
        "gcloud",
        """--project= --zone= --zones= --region= --regions= --location= --format= --filter= --limit= --sort-by=
        --instance= --cluster= --enabled -q|--quiet --recursive|-r --freshness= --service= --platform=""",
        approves="version, auth list, config list|get|get-value ..., config configurations list",
        lookups=_GCLOUD,
        early="--project --format -q",
        harmless="""config set|unset|configurations, auth activate-service-account|configure-docker|revoke,
        auth application-default login|set-quota-project, ... get-credentials, alpha|beta emulators,
        run services proxy, compute start-iap-tunnel""",
        dangers={
            Hazard.PRINT_SECRET: "config get|get-value *password*, kms decrypt, ... api-keys get-key-string",
            Hazard.DEPLOY: "storage cp|rsync * ... gs://*",
        },
        not_by_verb="storage cp|rsync",
        then=_gcloud,
    ),
    service(
        "az",
        """-o|--output= --query= --subscription= -g|--resource-group= -n|--name= -l|--location= --ids= --all
        -d|--show-details --repository= --server= --assignee= --only-show-errors --account-name= --container-name=
        --cluster-name= --vault-name= --vnet-name= --nsg-name= --display-name=""",
        clusters=True,
        approves="version, account show|list, extension list",
        lookups=_AZ,
        early="-o --query --subscription",
        harmless="""account set|clear, config, configure, bicep, aks install-cli, ... what-if,
        boards, repos pr create, storage blob download*""",
        dangers={
            Hazard.PRINT_SECRET: """... keys|admin-key|query-key|credential|appsettings|connection-string list|show,
            ... list-keys|show-connection-string|list-publishing-*|generate-sas, containerapp secret list --show-values,
            acr login --expose-token, aks get-credentials -f|--file=-""",
            Hazard.PUBLISH: "acr build",
            Hazard.DEPLOY: "... config-zip, rest --method|-m=put|PUT|post|POST|patch|PATCH|delete|DELETE",
        },
        not_by_verb="aks get-credentials",
        then=_az,
    ),
    tool(
        "gsutil",
        "-l -h",
        "-m -r -R",
        queries="version",
        lookups="ls|du ...",
        harmless="rsync -n",
        dangers={
            Hazard.TEARDOWN: "rb|rm, rsync -d",
            Hazard.GRANT_ACCESS: "iam|acl|defacl ch|set, signurl, hmac create",
            Hazard.DEPLOY: "cp|rsync * ... gs://*, mv|mb|setmeta, * set",
        },
        then=_uploads,
    ),
    tool(
        "bq",
        "--format= --project_id= --schema",
        queries="version",
        lookups="ls|show ...",
        harmless="--dry_run",
        dangers={
            Hazard.DROP_DATABASE: "rm|truncate, load|query --replace",
            Hazard.GRANT_ACCESS: "add-iam-policy-binding|set-iam-policy",
            Hazard.DEPLOY: "mk|load|update|cp|insert",
        },
        then=_bigquery,
    ),
]
