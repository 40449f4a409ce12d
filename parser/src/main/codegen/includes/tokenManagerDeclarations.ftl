<#-- The template takes fields only here, so the token manager holds the link from the mask to the user's text. -->

    TokenCursor cursor;

    /** The offset in the user's text at which the mask starts. */
    int origin;

    int offsetOf(Token masked) {
        return origin + masked.beginColumn - 1;
    }

    /** The cursor, moved on to the token that follows the given one. */
    TokenCursor cursorAfter(Token masked) {
        while (cursor.peek().offset() <= offsetOf(masked) && !cursor.atEnd()) {
            cursor.next();
        }
        return cursor;
    }
