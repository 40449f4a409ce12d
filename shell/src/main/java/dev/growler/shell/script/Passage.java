package dev.growler.shell.script;

import dev.growler.common.TextPosition;

/** A stretch of a script, and the position at which it starts there. */
public record Passage(String script, TextPosition start, String text) {
    static Passage whole(String script, String text) {
        return new Passage(script, new TextPosition(1, 1), text);
    }

    /** An offset of this text as {@code file:line:column}. */
    public String locate(int offset) {
        TextPosition position = position(offset);
        return script + ":" + position.line() + ":" + position.column();
    }

    Passage from(int offset) {
        return new Passage(script, position(offset), text.substring(offset));
    }

    Passage plus(CharSequence more) {
        return new Passage(script, start, text + more);
    }

    private TextPosition position(int offset) {
        TextPosition within = TextPosition.of(text, offset);
        return within.line() == 1
                ? new TextPosition(start.line(), start.column() + within.column() - 1)
                : new TextPosition(start.line() + within.line() - 1, within.column());
    }
}
