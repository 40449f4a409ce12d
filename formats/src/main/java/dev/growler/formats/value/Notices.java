package dev.growler.formats.value;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a user should hear of a reading. Each topic is told a few times at most, however many files there are. */
public final class Notices {
    private static final int PER_TOPIC = 3;

    private final Map<String, Set<String>> topics = new LinkedHashMap<>();

    public void add(String topic, String notice) {
        topics.computeIfAbsent(topic, key -> new LinkedHashSet<>()).add(notice);
    }

    public List<String> list() {
        var told = new ArrayList<String>();
        for (Set<String> notices : topics.values()) {
            notices.stream().limit(PER_TOPIC).forEach(told::add);
            if (notices.size() > PER_TOPIC) {
                told.add("… and %s more like that".formatted(notices.size() - PER_TOPIC));
            }
        }
        return told;
    }

    /** The start of a text that may be long. */
    public static String excerpt(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length)) + "…";
    }
}
