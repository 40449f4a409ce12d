<#-- Live databases. -->

Statement LiveSourceStatement() :
{
    Name schema;
    ${Span} source;
    List<Property> given;
}
{
    <DISCOVER> source = UrlSpan() given = SourceOptions()
    { return new SourceStatement.Discover(source, given); }
|   <SYNC> SchemaKeyword() schema = DottedName("a schema name") <FROM> source = UrlSpan() given = SourceOptions()
    { return new SourceStatement.Sync(schema, source, given); }
}

Statement DropSyncRest() :
{
    boolean ifExists;
    Name schema;
    ${Span} source = null;
    List<Property> given;
}
{
    <SYNC> [ LOOKAHEAD({ here().at("SCHEMA") }) <SCHEMA> ] ifExists = IfExistsClause() schema = DottedName("a schema name")
    [ <FROM> source = UrlSpan() ] given = SourceOptions()
    { return new SourceStatement.DropSync(schema, ifExists, Optional.ofNullable(source), given); }
}

JAVACODE ${Span} UrlSpan() {
    return PlaceSpan("the database's URL in single quotes");
}

List<Property> SourceOptions() :
{
    List<Property> given = List.of();
}
{
    [ <WITH> given = LoadOptions(new Clauses()) ]
    { return given; }
}
