"""The keys whose invalid value makes client 2.1.358 drop a whole settings file.

The client forgives a bad value for the other keys. It also checks more than this, and gains keys with each release.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

_BOOLEANS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
    allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
    alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
    autoScrollEnabled autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
    disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows
    emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode
    fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy
    includeGitInstructions inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled
    prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins
    syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename
    todoFeatureEnabled useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings
"""
_STRINGS = """
    $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh awsCredentialExport
    claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language minimumVersion model otelHeadersHelper
    outputStyle plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion
    requiredMinimumVersion timeZone
"""
_LISTS_OF_STRINGS = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars
    pluginSuggestionMarketplaces
"""
_OBJECTS = """
    autoMode env fileSuggestion modelOverrides pluginConfigs remote skillOverrides spinnerVerbs voice worktree
"""


class _Attribution(Struct):
    commit: str = ""
    pr: str = ""
    sessionUrl: bool = False


class _Permissions(Struct):
    allow: tuple[Any, ...] = ()
    ask: tuple[Any, ...] = ()
    deny: tuple[Any, ...] = ()
    additionalDirectories: tuple[str, ...] = ()
    defaultMode: Literal["default", "manual", "acceptEdits", "auto", "dontAsk", "plan", "bypassPermissions"] = "default"
    disableAutoMode: Literal["disable"] = "disable"
    disableBypassPermissionsMode: Literal["disable"] = "disable"


class _Sandbox(Struct):
    enabled: bool = False
    allowUnsandboxedCommands: bool = False
    autoAllowBashIfSandboxed: bool = False
    enableWeakerNestedSandbox: bool = False
    failIfUnavailable: bool = False
    excludedCommands: tuple[str, ...] = ()
    filesystem: dict[str, Any] = {}
    network: dict[str, Any] = {}


class _StatusLine(Struct):
    type: Literal["command"]
    command: str
    padding: float = 0


TYPES: dict[str, Any] = {
    **dict.fromkeys(_BOOLEANS.split(), bool),
    **dict.fromkeys(_STRINGS.split(), str),
    **dict.fromkeys(_LISTS_OF_STRINGS.split(), list[str]),
    **dict.fromkeys([*_OBJECTS.split(), "hooks"], dict),
    "attribution": bool | _Attribution,
    "cleanupPeriodDays": Annotated[float, Meta(ge=1, multiple_of=1)],
    "enabledPlugins": dict[str, bool | list[str]],
    "feedbackSurveyRate": Annotated[float, Meta(ge=0, le=1)],
    "permissions": _Permissions,
    "sandbox": _Sandbox,
    "statusLine": _StatusLine,
    "autoUpdatesChannel": Literal["latest", "stable", "rc"],
    "daemonColdStart": Literal["transient", "ask"],
    "defaultShell": Literal["bash", "powershell"],
    "defaultView": Literal["chat", "transcript"],
    "disableAutoMode": Literal["disable"],
    "disableDeepLinkRegistration": Literal["disable"],
    "feedbackDrafts": Literal["notify", "quiet", "off"],
    "managedSourcesBehavior": Literal["first-wins", "merge"],
    "parentSettingsBehavior": Literal["first-wins", "merge"],
    "tui": Literal["default", "fullscreen"],
    "workflowSizeGuideline": Literal["unrestricted", "small", "medium", "large"],
}
