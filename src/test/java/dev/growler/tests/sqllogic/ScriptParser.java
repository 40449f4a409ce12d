package dev.growler.tests.sqllogic;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the sqllogictest format. It refuses what it does not know, so that no check is skipped in silence. */
final class ScriptParser {
    private static final Pattern COUNT = Pattern.compile("statement count (\\d{1,18})");
    private static final Pattern QUERY = Pattern.compile("query ([TIR]+)( rowsort)?");
    private static final Pattern COPY_FILE = Pattern.compile("copy_file '(.+)' '(.+)'");
    private static final String SEPARATOR = "----";

    private ScriptParser() {}

    static List<Step> parse(Path script, String text) {
        List<String> lines = text.lines().toList();
        List<Step> steps = new ArrayList<>();
        for (int start = 0; start < lines.size(); start++) {
            if (lines.get(start).isBlank() || lines.get(start).startsWith("#")) {
                continue;
            }
            int end = start;
            while (end < lines.size() && !lines.get(end).isBlank()) {
                end++;
            }
            steps.add(new Block(script, start + 1, lines.subList(start, end)).step());
            start = end;
        }
        if (steps.stream().allMatch(Step.Reconnect.class::isInstance)) {
            throw new AssertionError(script + ":1: the script has no statement");
        }
        return steps;
    }

    /** A directive and the lines up to the next blank one. */
    private record Block(Path script, int line, List<String> lines) {
        Step step() {
            String directive = lines.get(0).strip();
            if (directive.matches("skipif served: .+") && lines.size() > 1) {
                return new Step.Embedded(line, new Block(script, line + 1, lines.subList(1, lines.size())).step());
            }
            Matcher query = QUERY.matcher(directive);
            if (query.matches()) {
                require(lines.contains(SEPARATOR), "a query needs a line of " + SEPARATOR);
                return new Step.Query(line, sql(), query.group(1).length(), query.group(2) != null, expected());
            }
            Matcher count = COUNT.matcher(directive);
            if (count.matches()) {
                return success(OptionalLong.of(Long.parseLong(count.group(1))));
            }
            Matcher copy = COPY_FILE.matcher(directive);
            if (copy.matches()) {
                require(lines.size() == 1, "a blank line must follow copy_file");
                return new Step.CopyFile(line, Path.of(copy.group(1)), Path.of(copy.group(2)));
            }
            return switch (directive) {
                case "statement ok" -> success(OptionalLong.empty());
                case "statement error" -> new Step.Failure(line, sql(), expected());
                case "reconnect" -> {
                    require(lines.size() == 1, "a blank line must follow reconnect");
                    yield new Step.Reconnect(line);
                }
                default -> throw malformed("unknown directive: " + directive);
            };
        }

        private Step success(OptionalLong count) {
            require(!lines.contains(SEPARATOR), "only a query or an error has lines after " + SEPARATOR);
            return new Step.Success(line, sql(), count);
        }

        private String sql() {
            List<String> sql = lines.subList(1, lines.contains(SEPARATOR) ? lines.indexOf(SEPARATOR) : lines.size());
            require(!sql.isEmpty(), "the directive has no SQL");
            // Under "statement error", a swallowed record would be a syntax error and so pass.
            require(
                    sql.stream()
                            .noneMatch(text ->
                                    text.strip().matches("statement (ok|error|count .*)|query [TIR]+( .*)?|reconnect")),
                    "a blank line must come before the next directive");
            return String.join("\n", sql);
        }

        private List<String> expected() {
            return lines.contains(SEPARATOR) ? lines.subList(lines.indexOf(SEPARATOR) + 1, lines.size()) : List.of();
        }

        private void require(boolean condition, String problem) {
            if (!condition) {
                throw malformed(problem);
            }
        }

        private AssertionError malformed(String problem) {
            return new AssertionError(script + ":" + line + ": " + problem);
        }
    }
}
