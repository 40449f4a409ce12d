package dev.growler.parser.ast;

/** One parsed statement. */
public sealed interface Statement
        permits Query,
                Native,
                CreateSchema,
                DropSchema,
                CreateTable,
                DropTable,
                Use,
                Show,
                Describe,
                Insert,
                Update,
                Delete,
                Truncate,
                Merge,
                Explain {}
