<#-- SET and RESET of our own settings. The router has checked the name, and sends all others to DuckDB. -->

Statement SetStatement() :
{
    String setting;
    NameOrConstant value;
    List<NameOrConstant> values = new ArrayList<NameOrConstant>();
    SetBranch.Leftover leftover = SetBranch.Leftover.FAIL;
}
{
    <SET> setting = SettingName() [ LOOKAHEAD({ !(SettingNames.isPath(setting) && atString()) }) ( <EQ> | <TO> ) ]
    (
        <DEFAULT_>
        { return SettingNames.reset(setting); }
    |   LOOKAHEAD({ SettingNames.isPath(setting) })
        value = BareOrConstant("a schema name") { values.add(value); }
        ( <COMMA> value = BareOrConstant("a schema name") { values.add(value); } )*
        { return SettingNames.path(setting, values); }
    |   LOOKAHEAD({ SettingNames.isBranch(setting) })
        value = BareOrConstant("a branch name")
        [ <RESUME> { leftover = SetBranch.Leftover.RESUME; } | <FRESH> { leftover = SetBranch.Leftover.FRESH; } ]
        { return new SetBranch(value, leftover); }
    |   value = BareOrConstant("a value")
        { return SettingNames.set(setting, value); }
    )
}

Statement ResetStatement() :
{
    String setting;
}
{
    <RESET> setting = SettingName()
    { return SettingNames.reset(setting); }
}

String SettingName() :
{
    Identifier name;
}
{
    [ <SESSION> ] name = Label("a setting")
    { return name.text(); }
}
