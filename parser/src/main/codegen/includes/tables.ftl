<#-- CREATE TABLE and DROP TABLE. -->

CreateTable CreateTableRest(boolean replace) :
{
    IfExists ifExists;
    Name name;
    List<ColumnDefinition> columns = new ArrayList<ColumnDefinition>();
    List<Identifier> primaryKey = new ArrayList<Identifier>();
    List<TransformCall> partitioning = List.of();
    List<SortKey> sortOrder = List.of();
    String comment = null;
    ${Span} location = null;
    List<Property> properties = List.of();
    ${Span} query = null;
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    <TABLE> ifExists = WhenTaken(replace) name = DottedName("a table name")
    { refuseLike(); }
    [ TableElements(columns, primaryKey) ]
    (
        { start = upcoming(); }
        (
            <USING> TableFormat() { clauses.add("USING", start); }
        |   <PARTITIONED> <BY> partitioning = PartitionFields() { clauses.add("PARTITIONED BY", start); }
        |   <SORTED> <BY> sortOrder = BracketedSortKeys() { clauses.add("SORTED BY", start); }
        |   <COMMENT> comment = Text("a comment") { clauses.add("COMMENT", start); }
        |   <LOCATION> location = ConstantSpan() { clauses.add("LOCATION", start); }
        |   properties = PropertyClause() { clauses.add("TBLPROPERTIES", start); }
        )
    )*
    [ <AS> query = QuerySpan() [ LOOKAHEAD({ here().at("WITH", "DATA") }) <WITH> <DATA> ] ]
    {
        if (columns.isEmpty() && query == null) {
            throw here().expected("columns in brackets after the table's name, or AS and a query");
        }
        return new CreateTable(name, ifExists, List.copyOf(columns), List.copyOf(primaryKey), partitioning, sortOrder,
            Optional.ofNullable(comment), Optional.ofNullable(location), properties, Optional.ofNullable(query));
    }
}

void TableFormat() :
{
    Identifier format;
}
{
    format = Label("iceberg")
    {
        if (!format.text().equalsIgnoreCase("iceberg")) {
            throw SyntaxErrors.notSupported("USING " + format.text(), "every table is an Iceberg table", format.offset());
        }
    }
}

void TableElements(List<ColumnDefinition> columns, List<Identifier> primaryKey) : {}
{
    <LPAREN> TableElement(columns, primaryKey)
    ( <COMMA> [ LOOKAHEAD({ !here().at(")") }) TableElement(columns, primaryKey) ] )*
    <RPAREN>
}

void TableElement(List<ColumnDefinition> columns, List<Identifier> primaryKey) :
{
    Identifier name;
    ColumnDefinition column;
    List<Identifier> key;
}
{
    LOOKAHEAD({ atConstraint() })
    [ <CONSTRAINT> SimpleName("a constraint name") ] PrimaryKeyKeywords(primaryKey) key = ColumnNames()
    { primaryKey.addAll(key); }
|   { refuseLike(); } name = SimpleName("a column name") column = ColumnRest(name, primaryKey)
    { columns.add(column); }
}

/** Otherwise {@code (LIKE text)} would be a column of the type text. */
JAVACODE void refuseLike() {
    if (here().at("LIKE")) {
        throw SyntaxErrors.notSupported(
            "CREATE TABLE with LIKE", "write AS FROM other LIMIT 0, or start from SHOW CREATE TABLE other",
            upcoming().offset());
    }
}

/** Includes the kinds that we lack, so that they are refused by name and not taken for columns. */
JAVACODE boolean atConstraint() {
    TokenCursor cursor = here();
    return cursor.at("CONSTRAINT") || cursor.at("PRIMARY", "KEY") || cursor.at("FOREIGN", "KEY")
        || cursor.at("UNIQUE", "(") || cursor.at("CHECK", "(");
}

void PrimaryKeyKeywords(List<Identifier> keySoFar) :
{
    ${Token} start = upcoming();
}
{
    <PRIMARY> <KEY>
    {
        if (!keySoFar.isEmpty()) {
            throw SyntaxErrors.syntax(start, "a table has one primary key; write PRIMARY KEY (a, b) for several columns");
        }
    }
}

/** What follows a column's name. The column joins the given key if it says PRIMARY KEY. */
ColumnDefinition ColumnRest(Identifier name, List<Identifier> primaryKey) :
{
    TypeName type;
    boolean required = false;
    ${Span} defaultValue = null;
    String comment = null;
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    type = ColumnType()
    (
        { start = upcoming(); }
        (
            [ <NOT> { required = true; } ] <NULL> { clauses.add("NULL or NOT NULL", start); }
        |   <DEFAULT_> defaultValue = ConstantSpan() { clauses.add("DEFAULT", start); }
        |   <COMMENT> comment = Text("a comment") { clauses.add("COMMENT", start); }
        |   PrimaryKeyKeywords(primaryKey) { primaryKey.add(name); }
        )
    )*
    {
        return new ColumnDefinition(
            name, type, required, Optional.ofNullable(defaultValue), Optional.ofNullable(comment));
    }
}

<@bracketed "TransformCall" "PartitionFields()">PartitionField()</@>

TransformCall PartitionField() :
{
    TransformCall term;
    Identifier alias = null;
}
{
    term = Transform() [ <AS> alias = Label("a name for the partition field") ]
    { return new TransformCall(term.function(), term.column(), term.argument(), Optional.ofNullable(alias)); }
}

TransformCall Transform() :
{
    Name first;
    Name column;
    String function = "identity";
    int number;
    OptionalInt argument = OptionalInt.empty();
}
{
    first = DottedName("a column or a transform, such as day(column)") { column = first; }
    [
        <LPAREN> { function = first.toString().toLowerCase(Locale.ROOT); }
        (
            LOOKAHEAD({ atNumber() || here().at("-") })
            number = WholeNumber() <COMMA> column = DottedName("a column name")
            { argument = OptionalInt.of(number); }
        |   column = DottedName("a column name")
            [ <COMMA> number = WholeNumber() { argument = OptionalInt.of(number); } ]
        )
        <RPAREN>
    ]
    { return new TransformCall(new Identifier(function, first.offset()), column, argument, Optional.empty()); }
}

<@listed "SortKey" "SortKeys">SortTerm()</@>

SortKey SortTerm() :
{
    TransformCall term;
    boolean descending = false;
    Boolean nullsFirst = null;
}
{
    term = Transform()
    [ <ASC> | <DESC> { descending = true; } ]
    [ <NULLS> ( <FIRST> { nullsFirst = true; } | <LAST> { nullsFirst = false; } ) ]
    { return new SortKey(term, descending, Optional.ofNullable(nullsFirst)); }
}

<#-- The entrances for a term that is given as text, as in partitioning = ARRAY['day(ts)']. -->

TransformCall PartitionFieldEof() :
{
    TransformCall field;
}
{
    field = PartitionField() <EOF> { return field; }
}

SortKey SortTermEof() :
{
    SortKey key;
}
{
    key = SortTerm() <EOF> { return key; }
}

DropTable DropTableRest() :
{
    boolean ifExists;
    Name name;
    boolean purge = false;
    Optional<Dependents> dependents;
}
{
    <TABLE> ifExists = IfExistsClause() name = DottedName("a table name")
    [ <PURGE> { purge = true; } ] dependents = DependentsClause()
    { return new DropTable(name, ifExists, purge, dependents); }
}
