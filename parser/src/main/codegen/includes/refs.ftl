<#-- The actions of ALTER TABLE on branches and tags, as Spark spells them. -->

AlterTable.Action CreateRefAction() :
{
    AlterTable.RefKind kind;
    IfExists ifExists;
    AlterTable.Action action;
}
{
    (
        <OR> <REPLACE> action = ReplaceRefAction(false)
    |   kind = RefKind() ifExists = WhenTaken(false) action = RefRest(kind, ifExists, false)
    )
    { return action; }
}

AlterTable.Action ReplaceRefAction(boolean mustExist) :
{
    AlterTable.RefKind kind;
    IfExists ifExists;
    AlterTable.Action action;
}
{
    kind = RefKind() ifExists = WhenTaken(true) action = RefRest(kind, ifExists, mustExist)
    { return action; }
}

AlterTable.Action DropRefAction() :
{
    AlterTable.RefKind kind;
    boolean ifExists;
    NameOrConstant name;
}
{
    kind = RefKind() ifExists = IfExistsClause() name = RefName(kind)
    { return new AlterTable.DropRef(kind, name, ifExists); }
}

AlterTable.RefKind RefKind() : {}
{
    <BRANCH> { return AlterTable.RefKind.BRANCH; }
|   <TAG> { return AlterTable.RefKind.TAG; }
}

JAVACODE NameOrConstant RefName(AlterTable.RefKind kind) {
    return BareOrConstant(kind == AlterTable.RefKind.BRANCH ? "a branch name" : "a tag name");
}

AlterTable.Action RefRest(AlterTable.RefKind kind, IfExists ifExists, boolean mustExist) :
{
    NameOrConstant name;
    ${Span} snapshot = null;
    Duration retain = null;
    OptionalInt minSnapshots = OptionalInt.empty();
    Duration maxSnapshotAge = null;
    int count;
}
{
    name = RefName(kind)
    [ <AS> <OF> <VERSION> snapshot = ConstantSpan() ]
    [ <RETAIN> count = WholeNumber() retain = RetentionUnit(count) ]
    [
        LOOKAHEAD({ kind == AlterTable.RefKind.BRANCH && here().at("WITH") })
        <WITH> <SNAPSHOT> <RETENTION> count = WholeNumber()
        (
            <SNAPSHOTS> { minSnapshots = OptionalInt.of(count); }
            [ LOOKAHEAD({ atNumber() }) count = WholeNumber() maxSnapshotAge = RetentionUnit(count) ]
        |   maxSnapshotAge = RetentionUnit(count)
        )
    ]
    {
        return new AlterTable.CreateRef(kind, name, ifExists, mustExist, Optional.ofNullable(snapshot),
            Optional.ofNullable(retain), minSnapshots, Optional.ofNullable(maxSnapshotAge));
    }
}

Duration RetentionUnit(int count) : {}
{
    ( <DAY> | <DAYS> ) { return Duration.ofDays(count); }
|   ( <HOUR> | <HOURS> ) { return Duration.ofHours(count); }
|   ( <MINUTE> | <MINUTES> ) { return Duration.ofMinutes(count); }
}
