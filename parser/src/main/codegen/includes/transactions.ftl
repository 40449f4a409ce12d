<#-- Transactions, and the checks before publishing. -->

Statement TransactionStatement() :
{
    boolean readOnly = false;
    Identifier name;
}
{
    ( <BEGIN> TransactionKeyword() | <START> <TRANSACTION> ) [ <READ> ( <ONLY> { readOnly = true; } | <WRITE> ) ]
    { return new Begin(readOnly); }
|   ( <COMMIT> | <END> ) TransactionKeyword()
    { return new Commit(); }
|   ( <ROLLBACK> | <ABORT> ) TransactionKeyword()
    [ <TO> name = SavepointName() { return new Savepoint(Savepoint.Action.ROLL_BACK, name); } ]
    { return new Rollback(); }
|   <SAVEPOINT> name = SimpleName("a savepoint name")
    { return new Savepoint(Savepoint.Action.SET, name); }
|   <RELEASE> name = SavepointName()
    { return new Savepoint(Savepoint.Action.RELEASE, name); }
}

Identifier SavepointName() :
{
    Identifier name;
}
{
    [ <SAVEPOINT> ] name = SimpleName("a savepoint name")
    { return name; }
}

void TransactionKeyword() : {}
{
    [ <TRANSACTION> | <WORK> ]
}

Assert AssertStatement() :
{
    ${Span} text;
    Assert.Claim claim;
    String message = null;
    boolean warns = false;
}
{
    <ASSERT>
    (
        <EMPTY> <LPAREN> text = QuerySpan() <RPAREN> { claim = new Assert.Empty(text); }
    |   text = ExpressionSpan() { claim = new Assert.Holds(text); }
    )
    (
        <WARN> { warns = true; } [ <AS> message = Text("a message") ]
    |   [ <AS> message = Text("a message") [ <WARN> { warns = true; } ] ]
    )
    { return new Assert(claim, Optional.ofNullable(message), warns); }
}

<@listed "Name" "TableNames">DottedName("a table name")</@>

PublishBranch PublishStatement() :
{
    NameOrConstant name;
    List<Name> tables = List.of();
}
{
    <PUBLISH> <BRANCH> name = BareOrConstant("a branch name") [ <FOR> tables = TableNames() ]
    { return new PublishBranch(name, tables); }
}
