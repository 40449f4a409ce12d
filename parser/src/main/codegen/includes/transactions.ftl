<#-- Transactions, and the checks before publishing. -->

Statement TransactionStatement() :
{
    boolean readOnly = false;
}
{
    ( <BEGIN> TransactionKeyword() | <START> <TRANSACTION> ) [ <READ> ( <ONLY> { readOnly = true; } | <WRITE> ) ]
    { return new Begin(readOnly); }
|   ( <COMMIT> | <END> ) TransactionKeyword()
    { return new Commit(); }
|   ( <ROLLBACK> | <ABORT> ) TransactionKeyword()
    { return new Rollback(); }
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
}
{
    <ASSERT>
    (
        <EMPTY> <LPAREN> text = QuerySpan() <RPAREN> { claim = new Assert.Empty(text); }
    |   text = ExpressionSpan() { claim = new Assert.Holds(text); }
    )
    [ <AS> message = Text("a message") ]
    { return new Assert(claim, Optional.ofNullable(message)); }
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
