<#-- Upkeep, and Spark's procedures. -->

Statement UpkeepStatement() :
{
    Name table;
    Optional<Name> schema;
    Optional<${Span}> where;
    List<Name> zorder = List.of();
    Optional<Duration> retain;
}
{
    <OPTIMIZE>
    (
        schema = AllTablesClause()
        { return new AllTables(AllTables.Action.OPTIMIZE, schema, Optional.empty()); }
    |   [ <TABLE> ] table = DottedName("a table name") [ <REWRITE> <DATA> <USING> <BIN_PACK> ] where = WhereClause()
        [ <ZORDER> <BY> ( zorder = BracketedFieldNames() | zorder = FieldNames() ) ]
        { return new Optimize(table, where, zorder); }
    )
|   <VACUUM>
    (
        schema = AllTablesClause() retain = RetainClause()
        { return new AllTables(AllTables.Action.VACUUM, schema, retain); }
    |   [ <TABLE> ] table = DottedName("a table name") retain = RetainClause()
        { return new Vacuum(table, retain); }
    )
|   <CHECK>
    (
        schema = AllTablesClause()
        { return new AllTables(AllTables.Action.CHECK, schema, Optional.empty()); }
    |   <TABLE> table = DottedName("a table name")
        { return new CheckTable(table); }
    )
}

Optional<Name> AllTablesClause() :
{
    Name schema = null;
}
{
    <ALL> <TABLES> [ <IN> schema = DottedName("a schema name") ]
    { return Optional.ofNullable(schema); }
}

Optional<Duration> RetainClause() :
{
    int count;
    Duration retain = null;
}
{
    [ <RETAIN> count = WholeNumber() retain = RetentionUnit(count) ]
    { return Optional.ofNullable(retain); }
}

/** The statements with which other engines refresh what they know of a table. */
NoOp NoOpStatement() :
{
    Name table = null;
    List<Identifier> columns = List.of();
}
{
    ( <ANALYZE> | <ANALYSE> )
    [ LOOKAHEAD({ !here().atEnd() }) [ <TABLE> ] table = DottedName("a table name") [ columns = ColumnNames() | AnalyzeOptions() ] ]
    { return new NoOp("ANALYZE", Optional.ofNullable(table), columns); }
|   [ <FORCE> ] <CHECKPOINT> [ LOOKAHEAD({ here().at("LAKE") }) SimpleName("the catalog") ]
    { return new NoOp("CHECKPOINT", Optional.empty(), columns); }
}

/** Trino's and Spark's choice of the statistics to compute. Every write has recorded all that queries use. */
void AnalyzeOptions() : {}
{
    <WITH> OptionList()
|   <COMPUTE> <STATISTICS> [ <NOSCAN> | <FOR> ( <ALL> <COLUMNS> | <COLUMNS> FieldNames() ) ]
}

TableProcedure TableProcedureRest(Name table) :
{
    Identifier procedure;
    List<Argument> arguments = List.of();
    Optional<${Span}> where;
}
{
    <EXECUTE> procedure = Label("a procedure") [ LOOKAHEAD({ here().at("(") }) arguments = ArgumentList() ] where = WhereClause()
    { return new TableProcedure(table, procedure, arguments, where); }
}

/** The router has checked that the name ends with a procedure of ours. */
Call CallStatement() :
{
    ${Token} start;
    Name name;
    List<Argument> arguments;
}
{
    <CALL> { start = upcoming(); } name = DottedName("a procedure") arguments = ArgumentList()
    {
        List<String> parts = name.parts();
        if (parts.size() > 3 || (parts.size() > 1 && !parts.get(parts.size() - 2).equalsIgnoreCase("system"))) {
            throw SyntaxErrors.syntax(start, "a procedure is called as name, system.name or catalog.system.name");
        }
        Identifier catalog = parts.size() == 3 ? new Identifier(parts.get(0), name.offset()) : null;
        return new Call(
            Procedure.named(name.last()).orElseThrow(), Optional.ofNullable(catalog), arguments, name.offset());
    }
}
