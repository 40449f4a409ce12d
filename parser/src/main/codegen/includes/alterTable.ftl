<#--
  ALTER TABLE. The word COLUMN is optional, except before a name that could start another action, such as "tag":
  guessing there could drop a column.
-->

Statement AlterTableRest() :
{
    boolean ifExists;
    Name table;
    Statement procedure;
    List<AlterTable.Action> actions = new ArrayList<AlterTable.Action>();
}
{
    ( <TABLE> | <MATERIALIZED> <VIEW> ) ifExists = IfExistsClause() table = DottedName("a table name")
    (
        LOOKAHEAD({ !ifExists && here().at("EXECUTE") }) procedure = TableProcedureRest(table) { return procedure; }
    |   TableAction(actions) ( <COMMA> TableAction(actions) )* { return AlterActions.of(table, ifExists, actions); }
    )
}

void TableAction(List<AlterTable.Action> actions) :
{
    AlterTable.Action action;
}
{
    { refuseHiveAction(); }
    (
        <ADD> action = AddAction()
    |   <DROP> action = DropAction()
    |   <RENAME> action = RenameAction()
    |   ( <ALTER> | <CHANGE> ) action = AlterColumnAction(actions)
    |   <SET> action = SetAction()
    |   ( <UNSET> | <RESET> ) action = UnsetAction()
    |   <WRITE> action = WriteAction(actions)
    |   <CREATE> action = CreateRefAction()
    |   <REPLACE> ( action = ReplacePartitionFieldAction() | action = ReplaceRefAction(true) )
    )
    { actions.add(action); }
}

JAVACODE void refuseHiveAction() {
    AlterActions.refuseOthers(here());
}

AlterTable.Action AddAction() :
{
    TransformCall field;
    List<TableConstraint> constraints = new ArrayList<TableConstraint>();
    boolean ifNotExists;
    List<AlterTable.NewColumn> columns;
}
{
    <PARTITION> <FIELD> field = PartitionField()
    { return new AlterTable.AddPartitionField(field); }
|   LOOKAHEAD({ atConstraint() }) Constraint(List.of(), constraints)
    { return new AlterTable.AddConstraint(constraints.get(0)); }
|   ColumnKeyword() ifNotExists = IfNotExistsClause() columns = NewColumns()
    { return new AlterTable.AddColumns(columns, ifNotExists); }
}

void ColumnKeyword() : {}
{
    [ <COLUMN> | <COLUMNS> ]
}

<@listed "AlterTable.NewColumn" "NewColumns" 2>NewColumn()</@>

AlterTable.NewColumn NewColumn() :
{
    Name path;
    List<TableConstraint> constraints = new ArrayList<TableConstraint>();
    ColumnDefinition definition;
    AlterTable.Position position = null;
}
{
    path = DottedName("a column name")
    definition = ColumnRest(new Identifier(path.last(), path.offset()), constraints)
    [ position = ColumnPosition() ]
    { return new AlterTable.NewColumn(path, definition, List.copyOf(constraints), Optional.ofNullable(position)); }
}

AlterTable.Position ColumnPosition() :
{
    Identifier sibling;
}
{
    <FIRST> { return new AlterTable.First(); }
|   <AFTER> sibling = SimpleName("a column name") { return new AlterTable.After(sibling); }
}

AlterTable.Action DropAction() :
{
    TransformCall field;
    AlterTable.Action action;
    boolean ifExists;
    boolean cascade;
    Identifier constraint;
    List<Name> columns;
}
{
    <PARTITION> <FIELD> field = Transform()
    { return new AlterTable.DropPartitionField(field); }
|   <PRIMARY> <KEY>
    { return new AlterTable.SetIdentifierFields(List.of()); }
|   <CONSTRAINT> ifExists = IfExistsClause() constraint = SimpleName("a constraint name")
    { return new AlterTable.DropConstraint(constraint, ifExists); }
|   <IDENTIFIER_> <FIELDS> columns = FieldNames()
    { return new AlterTable.DropIdentifierFields(columns); }
|   action = DropRefAction()
    { return action; }
|   ColumnKeyword() ifExists = IfExistsClause() columns = FieldNames()
    [ <PURGE> cascade = CascadeClause() { return new AlterTable.PurgeColumns(columns, ifExists, cascade); } ]
    { return new AlterTable.DropColumns(columns, ifExists); }
}

AlterTable.Action RenameAction() :
{
    Name name;
    Identifier newName;
}
{
    <TO> name = DottedName("a table name")
    { return new AlterTable.RenameTo(name); }
|   [ <COLUMN> ] name = DottedName("a column name") <TO> newName = SimpleName("a column name")
    { return new AlterTable.RenameColumn(name, newName); }
}

/** As in Spark, a comment may follow another change. */
AlterTable.Action AlterColumnAction(List<AlterTable.Action> actions) :
{
    Name column;
    AlterTable.Change change;
    Optional<String> comment;
}
{
    [ <COLUMN> ] column = DottedName("a column name") change = ColumnChange()
    [
        <COMMENT> comment = CommentOrNull()
        {
            actions.add(new AlterTable.AlterColumn(column, change));
            change = new AlterTable.SetComment(comment);
        }
    ]
    { return new AlterTable.AlterColumn(column, change); }
}

AlterTable.Change ColumnChange() :
{
    AlterTable.Change change;
    ${Span} value;
    Optional<String> comment;
    AlterTable.Position position;
}
{
    { Serials.refuseRestart(upcoming()); }
    (
        change = TypeChange()
    |   <SET>
        (
            <DATA> change = TypeChange()
        |   <NOT> <NULL> { change = new AlterTable.SetRequired(true); }
        |   <DEFAULT_> value = ConstantSpan() { change = new AlterTable.SetDefault(Optional.of(value)); }
        )
    |   <DROP>
        (
            <NOT> <NULL> { change = new AlterTable.SetRequired(false); }
        |   <DEFAULT_> { change = new AlterTable.SetDefault(Optional.empty()); }
        )
    |   <COMMENT> comment = CommentOrNull() { change = new AlterTable.SetComment(comment); }
    |   position = ColumnPosition() { change = new AlterTable.Move(position); }
    )
    { return change; }
}

AlterTable.Change TypeChange() :
{
    TypeName type;
}
{
    <TYPE> type = ColumnType()
    {
        if (here().at("USING")) {
            throw SyntaxErrors.notSupported(
                "TYPE with USING", "Iceberg only widens types; add a column and UPDATE it", upcoming().offset());
        }
        return new AlterTable.SetType(type);
    }
}

AlterTable.Action ReplacePartitionFieldAction() :
{
    TransformCall field;
    TransformCall replacement;
}
{
    <PARTITION> <FIELD> field = Transform() <WITH> replacement = PartitionField()
    { return new AlterTable.ReplacePartitionField(field, replacement); }
}

AlterTable.Action SetAction() :
{
    List<TransformCall> fields = List.of();
    List<SortKey> keys = List.of();
    List<Name> columns;
    List<Property> properties;
}
{
    <PARTITIONED> <BY> ( LOOKAHEAD({ here().at("(", ")") }) <LPAREN> <RPAREN> | fields = PartitionFields() )
    { return new AlterTable.SetPartitioning(fields); }
|   <SORTED> <BY> ( LOOKAHEAD({ here().at("(", ")") }) <LPAREN> <RPAREN> | keys = BracketedSortKeys() )
    { return new AlterTable.SetSortOrder(keys); }
|   <IDENTIFIER_> <FIELDS> columns = FieldNames()
    { return new AlterTable.SetIdentifierFields(columns); }
|   ( <TBLPROPERTIES> properties = PropertyList() | <PROPERTIES> properties = BareOptions() | properties = OptionList() )
    { return new AlterTable.SetProperties(properties); }
}

/** Trino writes no brackets around them. */
List<Property> BareOptions() :
{
    List<Property> properties = new ArrayList<Property>();
    Clauses keys = new Clauses();
    Property property;
}
{
    property = PropertyItem(keys, true) { properties.add(property); }
    ( LOOKAHEAD({ AlterActions.continuesList(here(), 1) }) <COMMA> property = PropertyItem(keys, true) { properties.add(property); } )*
    { return List.copyOf(properties); }
}

<@bracketed "Identifier" "PropertyKeys()">PropertyKey()</@>

AlterTable.Action UnsetAction() :
{
    boolean ifExists = false;
    List<Identifier> keys;
}
{
    <PARTITIONED> <BY>
    { return new AlterTable.SetPartitioning(List.of()); }
|   <SORTED> <BY>
    { return new AlterTable.SetSortOrder(List.of()); }
|   [ <TBLPROPERTIES> ifExists = IfExistsClause() ] keys = PropertyKeys()
    { return new AlterTable.UnsetProperties(keys, ifExists); }
}

/** Gives the sort order. A distribution comes first, as an action of its own. */
AlterTable.Action WriteAction(List<AlterTable.Action> actions) :
{
    List<SortKey> keys = List.of();
}
{
    (
        Distribution(actions) [ keys = WriteOrder() ]
    |   keys = WriteOrder() [ Distribution(actions) ]
    )
    { return new AlterTable.SetSortOrder(keys); }
}

void Distribution(List<AlterTable.Action> actions) : {}
{
    <DISTRIBUTED> <BY> <PARTITION>
    { actions.add(new AlterTable.DistributeByPartition()); }
}

List<SortKey> WriteOrder() :
{
    List<SortKey> keys = List.of();
}
{
    ( <UNORDERED> | [ <LOCALLY> ] <ORDERED> <BY> keys = SortKeys() )
    { return keys; }
}
