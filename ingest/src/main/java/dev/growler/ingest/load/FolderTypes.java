package dev.growler.ingest.load;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The type that a new column gets from the values in folders' names, which programs have spelled. */
final class FolderTypes {
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String MOMENT = DAY + "[ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?";

    private record Candidate(Type type, Predicate<String> holds) {}

    private static final List<Candidate> CANDIDATES = List.of(
            new Candidate(Types.BooleanType.get(), spelled("(?i)true|false")),
            new Candidate(Types.LongType.get(), spelled("0|-?[1-9]\\d{0,17}")),
            new Candidate(Types.DateType.get(), dated(DAY)),
            new Candidate(Types.TimestampType.withoutZone(), dated(MOMENT)),
            new Candidate(Types.TimestampType.withZone(), dated(MOMENT + "(Z|[-+](0\\d|1[0-4])(:[0-5]\\d)?)")));

    private FolderTypes() {}

    /** Empty if there is no value to tell by. */
    static Optional<Type> of(List<String> texts) {
        if (texts.isEmpty()) {
            return Optional.empty();
        }
        return CANDIDATES.stream()
                .filter(candidate -> texts.stream().anyMatch(candidate.holds())
                        && texts.stream().allMatch(candidate.holds().or(text -> isNull(text, candidate.type()))))
                .map(Candidate::type)
                .findFirst()
                .or(() -> Optional.of(Types.StringType.get()));
    }

    /** Some writers spell NULL as the word or as nothing, which only in text can be values. */
    static boolean isNull(String text, Type type) {
        boolean isText = type.typeId() == Type.TypeID.STRING || type.typeId() == Type.TypeID.BINARY;
        return !isText && (text.isEmpty() || text.equalsIgnoreCase("null"));
    }

    private static Predicate<String> spelled(String pattern) {
        return Pattern.compile(pattern).asMatchPredicate();
    }

    private static Predicate<String> dated(String pattern) {
        return spelled(pattern).and(text -> {
            try {
                return LocalDate.parse(text.substring(0, "yyyy-mm-dd".length())).getYear() > 0;
            } catch (DateTimeException e) {
                return false;
            }
        });
    }
}
