<#-- Schemas, and looking around. -->

void SchemaKeyword() : {}
{
    <SCHEMA> | <NAMESPACE> | <DATABASE>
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

Statement DropSchemaRest() :
{
    boolean ifExists;
    List<Name> names;
    boolean cascade = false;
    List<Statement> drops = new ArrayList<Statement>();
}
{
    SchemaKeyword() ifExists = IfExistsClause() names = SeveralNames("a schema name")
    [ <CASCADE> { cascade = true; } | <RESTRICT> ]
    {
        for (Name name : names) {
            drops.add(new DropSchema(name, ifExists, cascade));
        }
        return Compound.of(drops);
    }
}

Use UseStatement() :
{
    Name name;
    boolean catalog = false;
}
{
    <USE>
    [ LOOKAHEAD({ atKeywordBeforeName("SCHEMA|NAMESPACE|DATABASE|CATALOG") }) ( SchemaKeyword() | <CATALOG> { catalog = true; } ) ]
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
    |   <COLUMNS> ( <IN> | <FROM> ) table = DottedName("a table name") { statement = new Describe(table, false); }
    |   <PARTITIONS> table = DottedName("a table name") { statement = new ShowPartitions(table); }
    |   <CREATE> ( <TABLE> | <MATERIALIZED> <VIEW> | <VIEW> { view = true; } ) table = DottedName("a table or view name")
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
        |   <MACROS> { subject = Show.Subject.MACROS; }
        |   <TYPES> { subject = Show.Subject.TYPES; }
        )
        [ ( <IN> | <FROM> ) in = DottedName("a catalog or schema name") ]
    )
    [ <LIKE> like = Text("a pattern") ]
    { return new Show(subject, Optional.ofNullable(in), Optional.ofNullable(like)); }
}

Describe DescribeStatement() :
{
    Name table;
    boolean extended = false;
}
{
    ( <DESCRIBE> | <DESC> ) [ <TABLE> ]
    [ LOOKAHEAD({ atKeywordBeforeName("EXTENDED|FORMATTED") }) ( <EXTENDED> | <FORMATTED> ) { extended = true; } ]
    table = DottedName("a table name")
    { return new Describe(table, extended); }
}
