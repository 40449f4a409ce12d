<#-- The entrance, and what several statements share. -->

SqlStatement GrowlerStatementEof() :
{
    Statement statement;
}
{
    (
        statement = CreateStatement()
    |   statement = DropStatement()
    |   statement = UseStatement()
    |   statement = ShowStatement()
    |   statement = DescribeStatement()
    |   statement = TruncateStatement()
    |   statement = ChangeStatement()
    )
    <EOF>
    { return new SqlStatement(statement, getPos()); }
}

Statement CreateStatement() :
{
    boolean replace = false;
    Statement statement;
}
{
    <CREATE>
    (
        statement = CreateSchemaRest()
    |   [ <OR> <REPLACE> { replace = true; } ] statement = CreateTableRest(replace)
    )
    { return statement; }
}

Statement DropStatement() :
{
    Statement statement;
}
{
    <DROP> ( statement = DropSchemaRest() | statement = DropTableRest() )
    { return statement; }
}

boolean IfExistsClause() : {}
{
    [ <IF> <EXISTS> { return true; } ]
    { return false; }
}

boolean IfNotExistsClause() : {}
{
    [ <IF> <NOT> <EXISTS> { return true; } ]
    { return false; }
}

IfExists WhenTaken(boolean replace) :
{
    ${Token} start = upcoming();
    boolean skip;
}
{
    skip = IfNotExistsClause()
    {
        if (replace && skip) {
            throw Errors.syntax(start, "OR REPLACE and IF NOT EXISTS exclude each other");
        }
        return replace ? IfExists.REPLACE : skip ? IfExists.SKIP : IfExists.FAIL;
    }
}

<@bracketed "Identifier" "ColumnNames()">SimpleName("a column name")</@>

<@bracketed "Property" "PropertyItems(Clauses keys)">PropertyItem(keys)</@>

List<Property> PropertyList() :
{
    List<Property> properties;
}
{
    properties = PropertyItems(new Clauses())
    { return properties; }
}

Property PropertyItem(Clauses keys) :
{
    ${Token} start = upcoming();
    Identifier key;
    ${Span} value;
}
{
    key = PropertyKey() { keys.add(key.text(), "this property", start); }
    <EQ> value = ExpressionSpan()
    { return new Property(key, value); }
}

Identifier PropertyKey() :
{
    int offset = upcoming().offset();
    String key;
    Name name;
}
{
    (
        LOOKAHEAD({ atString() }) key = Text("a property name")
    |   name = DottedName("a property name") { key = name.toString(); }
    )
    { return new Identifier(key, offset); }
}
