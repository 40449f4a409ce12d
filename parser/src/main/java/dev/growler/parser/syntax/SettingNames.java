package dev.growler.parser.syntax;

import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.ast.ResetBranch;
import dev.growler.parser.ast.SetOption;
import dev.growler.parser.ast.SetSearchPath;
import dev.growler.parser.ast.Statement;
import java.util.List;
import java.util.Optional;

/** The settings that are ours and not DuckDB's. */
public final class SettingNames {
    private SettingNames() {}

    public static boolean isOurs(String name) {
        return isBranch(name) || isPath(name) || option(name).isPresent();
    }

    /** Whether it says where bare names are looked for. */
    public static boolean isPath(String name) {
        return name.equalsIgnoreCase("schema") || name.equalsIgnoreCase("search_path");
    }

    public static SetSearchPath path(String name, List<NameOrConstant> values) {
        return new SetSearchPath(List.copyOf(values), name.equalsIgnoreCase("search_path"));
    }

    public static boolean isBranch(String name) {
        return name.equalsIgnoreCase("branch");
    }

    public static SetOption set(String name, NameOrConstant value) {
        return new SetOption(option(name).orElseThrow(), Optional.of(value));
    }

    public static Statement reset(String name) {
        if (isPath(name)) {
            return path(name, List.of());
        }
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
