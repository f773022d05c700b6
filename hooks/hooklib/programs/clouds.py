"""The command lines of AWS, Google Cloud and Azure.

Their verbs are too many to trust by name: `lambda list-functions` prints secrets and `s3api get-object`
writes a file. So each approved operation is listed.
"""

from __future__ import annotations

from .declaration import Call, Hazard, Parsed, Program, changing, dangerous, group, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# An entry is the words of a command; `|` separates the choices for one word.
_AWS = """sts get-caller-identity, configure list|list-profiles, s3 ls,
    s3api list-buckets|list-objects|list-objects-v2|list-object-versions|head-bucket|head-object|get-bucket-location,
    ec2 describe-instances|describe-instance-status|describe-instance-types|describe-images|describe-volumes,
    ec2 describe-snapshots|describe-vpcs|describe-subnets|describe-security-groups|describe-route-tables,
    ec2 describe-regions|describe-availability-zones|describe-addresses|describe-key-pairs|describe-tags,
    ec2 describe-nat-gateways|describe-internet-gateways|describe-network-interfaces|describe-network-acls,
    ec2 describe-vpc-endpoints|describe-launch-templates|describe-security-group-rules|describe-account-attributes,
    s3api get-bucket-policy|get-bucket-acl|get-bucket-tagging|get-bucket-versioning|get-bucket-encryption,
    iam list-access-keys|list-role-policies|list-user-policies|list-attached-user-policies|list-account-aliases,
    iam list-users|list-roles|list-groups|list-policies|list-attached-role-policies|get-user|get-role|get-policy,
    cloudformation list-stacks|describe-stacks|describe-stack-events|describe-stack-resources|list-stack-resources,
    ecs list-clusters|list-services|list-tasks|list-task-definitions|describe-clusters|describe-services,
    cloudfront list-invalidations, organizations list-accounts|describe-organization, kinesis list-streams,
    stepfunctions list-state-machines|list-executions, events list-rules, cloudtrail describe-trails,
    eks list-clusters|list-nodegroups|describe-cluster|describe-nodegroup,
    ecr describe-repositories|describe-images|list-images,
    rds describe-db-instances|describe-db-clusters|describe-db-snapshots, dynamodb list-tables|describe-table,
    logs describe-log-groups|describe-log-streams|tail|filter-log-events|get-log-events,
    cloudwatch describe-alarms|list-metrics, lambda list-aliases|list-layers|list-event-source-mappings,
    sqs list-queues, sns list-topics|list-subscriptions, kms list-keys|list-aliases, acm list-certificates,
    route53 list-hosted-zones|list-resource-record-sets, elbv2 describe-load-balancers|describe-target-groups,
    autoscaling describe-auto-scaling-groups, secretsmanager list-secrets, ssm describe-parameters"""
_GCLOUD = """version, auth list, config list|get|get-value, config configurations list, projects list|describe,
    components|services|organizations|secrets|functions|builds list, storage ls, storage buckets list,
    compute instances|disks|networks|zones|regions|images|addresses|firewall-rules|snapshots list|describe,
    compute networks subnets list|describe,
    compute machine-types list, container clusters|node-pools|images list, run services|revisions|jobs list,
    sql instances|databases list, iam service-accounts|roles list, pubsub topics|subscriptions list,
    artifacts repositories list, app services|versions list, dns managed-zones list"""
_AZ = """version, account show|list|list-locations, group|resource|vm|vmss|disk|aks|acr|keyvault list|show,
    webapp|functionapp list|show, storage account list|show, network vnet|nsg|nic|public-ip|lb list|show,
    storage container|blob list,
    sql server|db list|show, acr repository list|show-tags, role assignment|definition list, extension list"""

# Before the command's last word, any other option is skipped and its value is taken for that word.
_GLOBAL_OPTIONS = """--profile --region --output --query --no-cli-pager --no-paginate --project --format --quiet -q
    --subscription"""
# Their full records hold environment variables or a cluster's keys.
_GCLOUD_TABLE_ONLY = """functions|builds list, run services|revisions|jobs list, container clusters list,
    app versions list"""

_DELETING = "Deleting a resource falls under the rule `teardown`."


def _listed_length(words: list[str], commands: str) -> int:
    """How many of the words name one of `commands`; 0 if they name none."""
    for pattern in map(str.split, commands.split(",")):
        if len(words) >= len(pattern) and all(word in choices.split("|") for word, choices in zip(words, pattern)):
            return len(pattern)
    return 0


def _check_listed(call: Call, parsed: Parsed, length: int) -> None:
    end = next(index for index, word in enumerate(call.args) if word is parsed.operands[length - 1])
    for word in call.args[:end]:
        if word.startswith("-") and word.partition("=")[0] not in _GLOBAL_OPTIONS.split():
            call.unknown(f"`{call.name}` may take the value of `{word}` for the command")
    if call.name == "gcloud" and parsed.has("--format") and _listed_length([*parsed.operands], _GCLOUD_TABLE_ONLY):
        call.unknown("with `--format`, this `gcloud` command can print secrets")


def _may_load(value: str) -> bool:
    is_address = any(mark in value.lower() for mark in ("file://", "fileb://", "http://", "https://", "=@"))
    return is_address or value.startswith(("--", "@")) or not is_known(value)


def _cloud(name: str, commands: str, safe: str, tears_down: Callable[[list[str], Parsed], bool]) -> Program:
    def check(call: Call, parsed: Parsed) -> None:
        words: list[str] = list(parsed.operands)
        if length := _listed_length(words, commands):
            _check_listed(call, parsed, length)
            call.looks_up()
            if words[0] == "config":
                call.withhold_if(words[2:], "proxy", "password", "token", "secret", why="may hold a secret")
        else:
            call.unknown(f"`{name} {' '.join(words[:3])}` is not known to be read-only")
            if (
                tears_down(words, parsed)
                and not any(map(parsed.surely_has, ("--dry-run", "--help")))
                and words[-1:] != ["help"]
            ):
                call.hazard(Hazard.TEARDOWN)
        for value in words + [value for _, value in parsed.options]:
            if _may_load(value):
                call.unknown(f"`{name}` may load `{value}` from a file or read it as an option")

    listed = ", ".join(f"`{command.strip()}`" for command in commands.split(","))
    other = "--dry-run|--dryrun --help|-h --delete --endpoint-url="
    return Program(name, safe, other, queries="--version", then=check, note=f"{listed}. {_DELETING}")


def _aws_tears_down(words: list[str], parsed: Parsed) -> bool:
    if words[:1] == ["s3"]:
        return words[1:2] == ["rb"] or parsed.has("--delete") or (words[1:2] == ["rm"] and parsed.has("--recursive"))
    small = ("delete-message", "delete-item", "delete-object", "delete-tags")
    return any(word.startswith(("delete-", "terminate-", "purge-")) and word not in small for word in words[1:4])


def _deletes(words: list[str], parsed: Parsed) -> bool:
    return any(word in ("delete", "purge", "destroy", "delete-batch") for word in words[:6]) or (
        words[:2] == ["storage", "rm"] and parsed.has("--recursive")
    )


def _other_cloud(call: Call, parsed: Parsed) -> None:
    if "delete" in parsed.operands[:4] and "--help" not in call.args:
        call.hazard(Hazard.TEARDOWN)


PROGRAMS = [
    _cloud(
        "aws",
        _AWS,
        """--profile= --region= --output= --query= --no-cli-pager --no-paginate --max-items= --page-size= --recursive
        --human-readable --summarize --bucket= --prefix= --key= --delimiter= --filters= --instance-ids= --image-ids=
        --group-ids= --vpc-ids= --owners= --name= --names= --user-name= --role-name= --policy-arn= --stack-name=
        --cluster= --clusters= --cluster-name= --services= --repository-name= --table-name= --function-name=
        --db-instance-identifier= --log-group-name= --log-group-name-prefix= --log-stream-name= --filter-pattern=
        --start-time= --end-time= --since= --limit= --hosted-zone-id= --namespace= --follow""",
        _aws_tears_down,
    ),
    _cloud(
        "gcloud",
        _GCLOUD,
        """--project= --zone= --zones= --region= --regions= --location= --format= --filter= --limit= --sort-by=
        --instance= --cluster= --enabled -q|--quiet --recursive|-r""",
        _deletes,
    ),
    _cloud(
        "az",
        _AZ,
        """-o|--output= --query= --subscription= -g|--resource-group= -n|--name= -l|--location= --ids= --all
        -d|--show-details --repository= --server= --assignee= --only-show-errors --account-name= --container-name=""",
        _deletes,
    ),
    group(
        "gsutil", dangerous("rb", Hazard.TEARDOWN), dangerous("rm", Hazard.TEARDOWN, when="-r|-R"), queries="version"
    ),
    changing("doctl hcloud linode-cli scw", then=_other_cloud, note=_DELETING),
    group("bq", dangerous("rm", Hazard.DROP_DATABASE), queries="version"),
]
