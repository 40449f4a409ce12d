<#-- CREATE TABLE and DROP TABLE. -->

CreateTable CreateTableRest(boolean replace) :
{
    IfExists ifExists;
    Name name;
    List<Identifier> names = List.of();
    List<ColumnDefinition> columns = new ArrayList<ColumnDefinition>();
    List<TableConstraint> constraints = new ArrayList<TableConstraint>();
    List<CreateTable.Like> likes = new ArrayList<CreateTable.Like>();
    Name model;
    List<TransformCall> partitioning = List.of();
    List<SortKey> sortOrder = List.of();
    String comment = null;
    ${Span} location = null;
    List<Property> properties = List.of();
    CreateTable.Rows rows = null;
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    ifExists = WhenTaken(replace) name = DottedName("a table name")
    (
        LOOKAHEAD({ atBareNames() }) names = ColumnNames()
    |   [
            TableElements(columns, constraints, likes)
        |   <LIKE> model = DottedName("a table name") { likes.add(new CreateTable.Like(model, true, 0)); }
        ]
    )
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
    [ <AS> rows = TableRows(names) ]
    {
        if (columns.isEmpty() && likes.isEmpty() && rows == null) {
            throw here().expected("columns with their types in brackets after the table's name, or AS and a query");
        }
        return new CreateTable(name, ifExists, List.copyOf(columns), List.copyOf(constraints), likes.stream().findFirst(),
            partitioning, sortOrder, Optional.ofNullable(comment), Optional.ofNullable(location), properties,
            Optional.ofNullable(rows));
    }
}

/** Spark's REPLACE TABLE, for which the table must exist. */
Statement ReplaceTableStatement() :
{
    CreateTable create;
}
{
    <REPLACE> <TABLE> create = CreateTableRest(true)
    { return Compound.of(List.of(new NoOp("REPLACE TABLE", Optional.of(create.name()), List.of()), create)); }
}

CreateTable.Rows TableRows(List<Identifier> names) :
{
    ${Span} query;
    boolean columnsOnly = false;
}
{
    query = QuerySpan() [ LOOKAHEAD({ here().at("WITH") }) <WITH> [ <NO> { columnsOnly = true; } ] <DATA> ]
    { return new CreateTable.Rows(query, names, columnsOnly); }
}

JAVACODE boolean atBareNames() {
    TokenCursor cursor = here();
    return cursor.at("(") && (cursor.tokens().are(cursor.index() + 2, ",") || cursor.tokens().are(cursor.index() + 2, ")"));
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

void TableElements(List<ColumnDefinition> columns, List<TableConstraint> constraints, List<CreateTable.Like> likes) : {}
{
    <LPAREN> TableElement(columns, constraints, likes)
    ( <COMMA> [ LOOKAHEAD({ !here().at(")") }) TableElement(columns, constraints, likes) ] )*
    <RPAREN>
}

void TableElement(List<ColumnDefinition> columns, List<TableConstraint> constraints, List<CreateTable.Like> likes) :
{
    Identifier name;
    ColumnDefinition column;
    Name model;
    boolean whole = false;
}
{
    LOOKAHEAD({ atConstraint() }) Constraint(List.of(), constraints)
|   LOOKAHEAD({ here().at("LIKE") && likes.isEmpty() })
    <LIKE> model = DottedName("a table name") [ ( <INCLUDING> { whole = true; } | <EXCLUDING> ) ( <ALL> | <PROPERTIES> ) ]
    { likes.add(new CreateTable.Like(model, whole, columns.size())); }
|   { refuseSecondLike(); } name = SimpleName("a column name") column = ColumnRest(name, constraints)
    { columns.add(column); }
}

/** Otherwise {@code LIKE text} would be a column of the type text. */
JAVACODE void refuseSecondLike() {
    if (here().at("LIKE")) {
        throw SyntaxErrors.notSupported("A second LIKE", "list the other table's columns", upcoming().offset());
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

Statement DropTableRest() :
{
    boolean ifExists;
    List<Name> names;
    boolean purge = false;
    boolean materialized = false;
    Optional<Dependents> dependents;
    List<Statement> drops = new ArrayList<Statement>();
}
{
    ( <TABLE> | <MATERIALIZED> <VIEW> { materialized = true; } )
    ifExists = IfExistsClause() names = SeveralNames("a table name")
    [ <PURGE> { purge = true; } ] dependents = DependentsClause()
    {
        for (Name name : names) {
            DropTable drop = new DropTable(name, ifExists, purge, dependents);
            drops.add(materialized ? new DropMaterializedView(drop) : drop);
        }
        return Compound.of(drops);
    }
}
