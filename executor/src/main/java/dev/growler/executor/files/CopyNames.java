package dev.growler.executor.files;

import dev.growler.common.GrowlerException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The addresses of the remote files and pipes that a load has copied. It takes the copies' paths back out of what the load says. */
public record CopyNames(Map<Path, String> locations) {
    public static CopyNames joint(List<CopyNames> parts) {
        var all = new HashMap<Path, String>();
        parts.forEach(part -> all.putAll(part.locations()));
        return new CopyNames(all);
    }

    public GrowlerException renamed(GrowlerException failure) {
        String message = renamed(failure.getMessage());
        return message.equals(failure.getMessage()) ? failure : new GrowlerException(failure.state(), message, failure);
    }

    public String renamed(String text) {
        String result = text;
        for (Map.Entry<Path, String> file : locations.entrySet()) {
            result = result.replace(file.getKey().toString(), file.getValue());
        }
        return result;
    }
}
