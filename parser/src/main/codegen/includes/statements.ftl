<#-- The entrance, and what several statements share. -->

SqlStatement GrowlerStatementEof() :
{
    Statement statement;
}
{
    (
        statement = CreateStatement()
    |   statement = ReplaceTableStatement()
    |   statement = AlterStatement()
    |   statement = DropStatement()
    |   statement = CommentStatement()
    |   statement = UseStatement()
    |   statement = ShowStatement()
    |   statement = DescribeStatement()
    |   statement = TruncateStatement()
    |   statement = TransactionStatement()
    |   statement = AssertStatement()
    |   statement = PublishStatement()
    |   statement = SetStatement()
    |   statement = ResetStatement()
    |   statement = UpkeepStatement()
    |   statement = UndoStatement()
    |   statement = EraseStatement()
    |   statement = CallStatement()
    |   statement = CopyStatement()
    |   statement = PreparedStatement()
    |   statement = NoOpStatement()
    |   statement = RefreshStatement()
    |   statement = LiveSourceStatement()
        // JavaCC cannot see past a leading WITH, so this takes whatever is left.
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
    |   [ <OR> <REPLACE> { replace = true; } ]
        (
            <TABLE> statement = CreateTableRest(replace) | statement = CreateViewRest(replace) | statement = CreateRoutineRest(replace)
        |   statement = CreateMaterializedViewRest(replace)
        )
    )
    { return statement; }
}

Statement AlterStatement() :
{
    Statement statement;
}
{
    <ALTER> ( statement = AlterTableRest() | statement = AlterViewRest() )
    { return statement; }
}

Statement DropStatement() :
{
    Statement statement;
}
{
    <DROP>
    (
        statement = DropSchemaRest() | statement = DropTableRest() | statement = DropViewRest() | statement = DropRoutineRest()
    |   statement = DropSyncRest()
    )
    { return statement; }
}

Optional<Dependents> DependentsClause() : {}
{
    [ <RESTRICT> { return Optional.of(Dependents.RESTRICT); } | <CASCADE> { return Optional.of(Dependents.CASCADE); } ]
    { return Optional.empty(); }
}

CommentOn CommentStatement() :
{
    CommentOn.Subject subject;
    Name name;
    Optional<String> comment;
}
{
    <COMMENT> <ON>
    (
        SchemaKeyword() { subject = CommentOn.Subject.SCHEMA; }
    |   ( <TABLE> | <MATERIALIZED> <VIEW> ) { subject = CommentOn.Subject.TABLE; }
    |   <VIEW> { subject = CommentOn.Subject.VIEW; }
    |   <COLUMN> { subject = CommentOn.Subject.COLUMN; }
    )
    name = DottedName("a name")
    {
        if (subject == CommentOn.Subject.COLUMN && name.parts().size() == 1) {
            throw here().expected("a dot and the column's name after the table's");
        }
    }
    <IS> comment = CommentOrNull()
    { return new CommentOn(subject, name, comment); }
}

Optional<String> CommentOrNull() :
{
    String comment = null;
}
{
    ( <NULL> | comment = Text("a comment") )
    { return Optional.ofNullable(comment); }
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
            throw SyntaxErrors.syntax(start, "OR REPLACE and IF NOT EXISTS exclude each other");
        }
        return replace ? IfExists.REPLACE : skip ? IfExists.SKIP : IfExists.FAIL;
    }
}

<@bracketed "Identifier" "ColumnNames()">SimpleName("a column name")</@>

/** The names that a DROP or a TRUNCATE takes. */
List<Name> SeveralNames(String what) :
{
    List<Name> names = new ArrayList<Name>();
    Name name;
}
{
    name = DottedName(what) { names.add(name); } ( <COMMA> name = DottedName(what) { names.add(name); } )*
    { return names; }
}

<@listed "Name" "FieldNames">DottedName("a column name")</@>

<@bracketed "Property" "PropertyItems(Clauses keys, boolean afterWith)">PropertyItem(keys, afterWith)</@>

List<Property> PropertyList() :
{
    List<Property> properties;
}
{
    properties = PropertyItems(new Clauses(), false)
    { return properties; }
}

/** Like a list of properties, but a bare word is the name of an option. */
List<Property> OptionList() :
{
    List<Property> properties;
}
{
    properties = PropertyItems(new Clauses(), true)
    { return properties; }
}

List<Property> PropertyClause() :
{
    List<Property> properties;
}
{
    ( <TBLPROPERTIES> properties = PropertyList() | <WITH> properties = OptionList() )
    { return properties; }
}

Property PropertyItem(Clauses keys, boolean afterWith) :
{
    ${Token} start = upcoming();
    Identifier key;
    ${Span} value;
}
{
    key = PropertyKey() { keys.add(key.text(), "this property", start); }
    <EQ> value = ExpressionSpan()
    { return new Property(key, value, afterWith && start.isName() && !key.text().contains(".")); }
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
