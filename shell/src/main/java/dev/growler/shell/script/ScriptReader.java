package dev.growler.shell.script;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gives each statement of a script as soon as its semicolon has arrived, and holds little more than that one. */
public final class ScriptReader implements AutoCloseable {
    private final TextInput input;
    private final Queue<ScriptStatement> complete = new ArrayDeque<>();
    private final StringBuilder unseen = new StringBuilder();
    private Passage rest;
    private boolean ended;

    ScriptReader(String name, InputStream in) {
        this.input = new TextInput(in);
        this.rest = Passage.whole(name, "");
    }

    /** The next statement, or null at the end. */
    public @Nullable ScriptStatement next() {
        while (complete.isEmpty() && !ended) {
            readPastSemicolon();
            split();
        }
        return complete.poll();
    }

    private void readPastSemicolon() {
        try {
            boolean semicolon = false;
            // Each split lexes the open statement anew, so let it double first: long ones then cost linear time.
            while (!semicolon || (unseen.length() < rest.text().length() && input.ready())) {
                String piece = input.read();
                if (piece == null) {
                    ended = true;
                    return;
                }
                unseen.append(piece);
                semicolon |= piece.indexOf(';') >= 0;
            }
        } catch (IOException e) {
            Passage read = rest.plus(unseen);
            throw new UnreadableScript(read.locate(read.text().length()), e);
        }
    }

    private void split() {
        Passage passage = rest.plus(unseen);
        unseen.setLength(0);
        Span whole = new Span(passage.text(), 0);
        List<Span> spans = Script.split(whole);
        int done = 0;
        for (int i = 0; i < spans.size(); i++) {
            Span span = spans.get(i);
            // The only tokens that can follow the last statement are semicolons.
            boolean open = i == spans.size() - 1
                    && Lexer.tokens(whole.slice(span.end(), whole.end())).isEmpty();
            if (ended || !open) {
                complete.add(new ScriptStatement(passage, span));
                done = span.end();
            }
        }
        rest = passage.from(done);
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw new UnreadableScript(rest.script(), e);
        }
    }
}
