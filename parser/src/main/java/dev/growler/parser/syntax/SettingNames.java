package dev.growler.parser.syntax;

import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.ast.ResetBranch;
import dev.growler.parser.ast.SetOption;
import dev.growler.parser.ast.Statement;
import java.util.Optional;

/** The settings that are ours and not DuckDB's. */
public final class SettingNames {
    private SettingNames() {}

    public static boolean isOurs(String name) {
        return isBranch(name) || option(name).isPresent();
    }

    public static boolean isBranch(String name) {
        return name.equalsIgnoreCase("branch");
    }

    public static SetOption set(String name, NameOrConstant value) {
        return new SetOption(option(name).orElseThrow(), Optional.of(value));
    }

    public static Statement reset(String name) {
        return isBranch(name) ? new ResetBranch() : new SetOption(option(name).orElseThrow(), Optional.empty());
    }

    private static Optional<SetOption.Option> option(String name) {
        for (SetOption.Option option : SetOption.Option.values()) {
            if (option.name().equalsIgnoreCase(name)) {
                return Optional.of(option);
            }
        }
        return Optional.empty();
    }
}
