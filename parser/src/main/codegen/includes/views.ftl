<#-- Views and materialized views. -->

CreateView CreateViewRest(boolean replace) :
{
    IfExists ifExists;
    Name name;
    List<CreateView.Column> columns = List.of();
    String comment = null;
    List<Property> properties = List.of();
    ${Span} query;
    Clauses clauses = new Clauses();
    ${Token} start;
}
{
    <VIEW> ifExists = WhenTaken(replace) name = DottedName("a view name")
    [ columns = ViewColumns() ]
    (
        { start = upcoming(); }
        (
            <COMMENT> comment = Text("a comment") { clauses.add("COMMENT", start); }
        |   properties = PropertyClause() { clauses.add("TBLPROPERTIES", start); }
        )
    )*
    <AS> query = QuerySpan()
    { return new CreateView(name, ifExists, columns, Optional.ofNullable(comment), properties, query); }
}

<@bracketed "CreateView.Column" "ViewColumns()">ViewColumn()</@>

CreateView.Column ViewColumn() :
{
    Identifier name;
    String comment = null;
}
{
    name = SimpleName("a column name") [ <COMMENT> comment = Text("a comment") ]
    { return new CreateView.Column(name, Optional.ofNullable(comment)); }
}

AlterView AlterViewRest() :
{
    boolean ifExists;
    Name view;
    Name name;
    boolean keysMayLack;
    List<Identifier> keys;
    List<Property> properties;
    AlterTable.Action action;
}
{
    <VIEW> ifExists = IfExistsClause() view = DottedName("a view name")
    {
        if (here().at("AS")) {
            throw SyntaxErrors.notSupported("ALTER VIEW with AS", "use CREATE OR REPLACE VIEW", upcoming().offset());
        }
    }
    (
        <RENAME> <TO> name = DottedName("a view name") { action = new AlterTable.RenameTo(name); }
    |   <SET> <TBLPROPERTIES> properties = PropertyList() { action = new AlterTable.SetProperties(properties); }
    |   <UNSET> <TBLPROPERTIES> keysMayLack = IfExistsClause() keys = PropertyKeys()
        { action = new AlterTable.UnsetProperties(keys, keysMayLack); }
    )
    { return new AlterView(view, ifExists, action); }
}

Statement DropViewRest() :
{
    boolean ifExists;
    List<Name> names;
    Optional<Dependents> dependents;
    List<Statement> drops = new ArrayList<Statement>();
}
{
    <VIEW> ifExists = IfExistsClause() names = SeveralNames("a view name") dependents = DependentsClause()
    {
        for (Name name : names) {
            drops.add(new DropView(name, ifExists, dependents));
        }
        return Compound.of(drops);
    }
}

CreateMaterializedView CreateMaterializedViewRest(boolean replace) :
{
    CreateTable table;
}
{
    <MATERIALIZED> <VIEW> table = CreateTableRest(replace)
    {
        if (!table.columns().isEmpty() || !table.constraints().isEmpty() || table.like().isPresent()) {
            throw SyntaxErrors.notSupported("A materialized view with types or constraints",
                "its query decides its columns, and you can only list their names", table.name().offset());
        }
        return new CreateMaterializedView(table);
    }
}

Statement RefreshStatement() :
{
    Name name = null;
    Name schema = null;
    Refresh.Way way = Refresh.Way.CHEAPEST;
}
{
    <REFRESH>
    (
        <TABLE> name = DottedName("a table name") { return new NoOp("REFRESH TABLE", Optional.of(name), List.<Identifier>of()); }
    |   <MATERIALIZED> <VIEW> name = DottedName("a view name")
    |   <ALL> <MATERIALIZED> <VIEWS> [ <IN> schema = DottedName("a schema name") ]
    )
    [ <FULL> { way = Refresh.Way.FULL; } | <INCREMENTAL> { way = Refresh.Way.INCREMENTAL; } ]
    { return new Refresh(Optional.ofNullable(name), Optional.ofNullable(schema), way); }
}
