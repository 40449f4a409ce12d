<#-- Schemas, and looking around. -->

void SchemaKeyword() : {}
{
    <SCHEMA> | <NAMESPACE>
}

CreateSchema CreateSchemaRest() :
{
    boolean ifNotExists;
    Name name;
    List<Property> properties = new ArrayList<Property>();
    List<Property> listed;
    Clauses clauses = new Clauses();
    ${Token} start;
    ${Span} value;
}
{
    SchemaKeyword() ifNotExists = IfNotExistsClause() name = DottedName("a schema name")
    (
        { start = upcoming(); }
        (
            ( <COMMENT> | <LOCATION> ) value = ConstantSpan()
            {
                String key = start.text().toLowerCase(Locale.ROOT);
                clauses.add(key.toUpperCase(Locale.ROOT), start);
                properties.add(new Property(new Identifier(key, start.offset()), value));
            }
        |   <WITH> ( ( <PROPERTIES> | <DBPROPERTIES> ) listed = PropertyList() | listed = OptionList() )
            {
                clauses.add("WITH", start);
                properties.addAll(listed);
            }
        )
    )*
    { return new CreateSchema(name, ifNotExists, List.copyOf(properties)); }
}

DropSchema DropSchemaRest() :
{
    boolean ifExists;
    Name name;
    boolean cascade = false;
}
{
    SchemaKeyword() ifExists = IfExistsClause() name = DottedName("a schema name")
    [ <CASCADE> { cascade = true; } | <RESTRICT> ]
    { return new DropSchema(name, ifExists, cascade); }
}

Use UseStatement() :
{
    Name name;
    boolean catalog = false;
}
{
    <USE>
    [ LOOKAHEAD({ atKeywordBeforeName("SCHEMA|NAMESPACE|CATALOG") }) ( SchemaKeyword() | <CATALOG> { catalog = true; } ) ]
    name = DottedName("a schema name")
    { return new Use(name, catalog); }
}

Statement ShowStatement() :
{
    Statement statement;
    Name table;
    boolean view = false;
    Identifier key = null;
}
{
    <SHOW>
    (
        statement = ShowListing()
    |   <COLUMNS> ( <IN> | <FROM> ) table = DottedName("a table name") { statement = new Describe(table); }
    |   <CREATE> ( <TABLE> | <VIEW> { view = true; } ) table = DottedName("a table or view name")
        { statement = new ShowCreate(table, view); }
    |   <TBLPROPERTIES> table = DottedName("a table name") [ <LPAREN> key = PropertyKey() <RPAREN> ]
        { statement = new ShowProperties(table, Optional.ofNullable(key)); }
    )
    { return statement; }
}

Show ShowListing() :
{
    Show.Subject subject;
    Name in = null;
    String like = null;
}
{
    (
        ( <CATALOGS> | <DATABASES> ) { subject = Show.Subject.CATALOGS; }
    |   <ALL> [ <TABLES> ] { subject = Show.Subject.ALL_TABLES; }
    |   (
            ( <SCHEMAS> | <NAMESPACES> ) { subject = Show.Subject.SCHEMAS; }
        |   <TABLES> { subject = Show.Subject.TABLES; }
        |   <VIEWS> { subject = Show.Subject.VIEWS; }
        )
        [ ( <IN> | <FROM> ) in = DottedName("a catalog or schema name") ]
    )
    [ <LIKE> like = Text("a pattern") ]
    { return new Show(subject, Optional.ofNullable(in), Optional.ofNullable(like)); }
}

Describe DescribeStatement() :
{
    Name table;
}
{
    ( <DESCRIBE> | <DESC> ) [ <TABLE> ] table = DottedName("a table name")
    { return new Describe(table); }
}
