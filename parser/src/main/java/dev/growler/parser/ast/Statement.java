package dev.growler.parser.ast;

/** One parsed statement. */
public sealed interface Statement
        permits Query,
                Native,
                CreateSchema,
                DropSchema,
                CreateTable,
                AlterTable,
                DropTable,
                CreateView,
                DropView,
                CommentOn,
                Use,
                Show,
                ShowCreate,
                ShowProperties,
                Describe,
                Insert,
                Update,
                Delete,
                Truncate,
                Merge,
                Explain {}
