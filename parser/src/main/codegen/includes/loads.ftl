<#-- COPY INTO, and DuckDB's COPY FROM. -->

Statement CopyStatement() :
{
    Statement statement;
}
{
    <COPY> ( statement = CopyIntoRest() | statement = CopyFromRest() )
    { return statement; }
}

CopyFrom CopyFromRest() :
{
    Name table;
    List<Identifier> columns = List.of();
    ${Span} path;
    List<CopyFrom.Option> given = List.of();
}
{
    table = DottedName("a table name") [ columns = ColumnNames() ] <FROM> path = PlaceSpan("a path in single quotes")
    [ [ <WITH> ] given = CopyOptions(new Clauses()) ]
    { return new CopyFrom(table, columns, path, given); }
}

<@bracketed "CopyFrom.Option" "CopyOptions(Clauses keys)">CopyOption(keys)</@>

CopyFrom.Option CopyOption(Clauses keys) :
{
    ${Token} start = upcoming();
    Identifier key;
    ${Span} value = null;
}
{
    key = Label("an option") [ <EQ> ] [ LOOKAHEAD({ !here().at(",") && !here().at(")") }) value = ExpressionSpan() ]
    {
        String name = key.text().toLowerCase(Locale.ROOT);
        keys.add(name, "this option", start);
        return new CopyFrom.Option(new Identifier(name, key.offset()), Optional.ofNullable(value));
    }
}

CopyInto CopyIntoRest() :
{
    CopyInto.Destination destination;
    CopyInto.Source source;
    Identifier column;
    List<Name> tables;
    Name table;
    ${Span} text;
    List<TransformCall> partitioning = List.of();
    List<Property> given = List.of();
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    <INTO>
    (
        LOOKAHEAD({ here().at("TABLES", "BY") })
        <TABLES> <BY> column = SimpleName("the column that names each row's table")
        { destination = new CopyInto.Routed(column); }
    |   tables = Destinations() { destination = new CopyInto.Tables(tables); }
    |   table = DottedName("a table name") { destination = new CopyInto.Tables(List.of(table)); }
    )
    <FROM>
    (
        LOOKAHEAD({ here().at("(") && QueryStart.startAt(here().tokens(), here().index() + 1) })
        <LPAREN> text = QuerySpan() <RPAREN> { source = new Query(text); }
    |   LOOKAHEAD({ here().at("STDIN") }) text = ConstantSpan() { source = new CopyInto.Files(text); }
    |   text = PlaceSpan("a path in single quotes, or a query in brackets") { source = new CopyInto.Files(text); }
    )
    (
        { start = upcoming(); }
        (
            <PARTITIONED> <BY> partitioning = PartitionFields() { clauses.add("PARTITIONED BY", start); }
        |   <WITH> given = LoadOptions(new Clauses()) { clauses.add("WITH", start); }
        )
    )*
    { return new CopyInto(destination, source, partitioning, given); }
}

/** A bare name here is a table's or a file's, and neither is meant as a column. */
JAVACODE ${Span} PlaceSpan(String what) {
    TokenCursor cursor = here();
    boolean isCall = cursor.tokens().are(cursor.index() + 1, "(");
    if (cursor.atEnd() || (cursor.peek().isName() && !isCall && !cursor.at("CASE"))) {
        throw cursor.expected(what);
    }
    return ConstantSpan();
}

<@bracketed "Name" "Destinations()">DottedName("a table name")</@>

<@bracketed "Property" "LoadOptions(Clauses keys)">LoadOption(keys)</@>

Property LoadOption(Clauses keys) :
{
    ${Token} start = upcoming();
    String text;
    Identifier key;
    ${Span} value;
}
{
    (
        LOOKAHEAD({ atString() }) text = Text("an option") { key = new Identifier(text, start.offset()); }
    |   key = Label("an option") { key = new Identifier(key.text().toLowerCase(Locale.ROOT), key.offset()); }
    )
    { keys.add(key.text(), "this option", start); }
    <EQ> value = ExpressionSpan()
    { return new Property(key, value); }
}
