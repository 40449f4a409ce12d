package dev.growler.formats.types;

import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.file.SourceFile;
import dev.growler.formats.rows.Row;
import dev.growler.formats.rows.RowFile;
import dev.growler.formats.value.Limits;
import dev.growler.formats.value.Notices;
import dev.growler.formats.value.RawValue;
import java.io.IOException;
import java.util.List;

/** A pass over text files that notes what their values could be. It does not depend on what a table wants. */
public final class TypeSurvey {
    private final List<RowFile> files;
    private final ReadOptions options;
    private final Notices notices;
    private final TypeEvidence evidence;
    private final FieldProfile root;
    private long rows;
    private int current = -1;
    private int paths;
    private boolean malformed;

    private TypeSurvey(List<RowFile> files, ReadOptions options, Notices notices, boolean sampled) {
        this.files = files;
        this.options = options;
        this.notices = notices;
        this.evidence = new TypeEvidence(files.stream().map(RowFile::file).toList(), sampled);
        this.root = evidence.root();
    }

    /** Looks at all the headers, and at the first rows up to the limit. */
    public static TypeSurvey of(
            List<RowFile> files, ReadOptions options, Notices notices, long limit, Runnable checkCancelled) {
        var survey = new TypeSurvey(files, options, notices, limit < Long.MAX_VALUE);
        for (RowFile file : files) {
            survey.current++;
            file.declared()
                    .forEach(
                            label -> survey.root.openField(label, false).files().set(survey.current));
            try {
                if (survey.rows < limit) {
                    file.read(row -> {
                        checkCancelled.run();
                        survey.add(file.file(), row);
                        return ++survey.rows < limit;
                    });
                }
            } catch (IOException e) {
                throw file.file().failure(e);
            }
        }
        return survey;
    }

    public List<RowFile> files() {
        return files;
    }

    public ReadOptions options() {
        return options;
    }

    public List<String> notices() {
        return notices.list();
    }

    public TypeEvidence evidence() {
        return evidence;
    }

    public long rows() {
        return rows;
    }

    public boolean hasMalformedRows() {
        return malformed;
    }

    private void add(SourceFile file, Row row) {
        if (row instanceof Row.Good good) {
            add(root, good.fields(), file, row.line());
        } else {
            malformed = true;
        }
    }

    private void add(FieldProfile profile, RawValue value, SourceFile file, long line) {
        profile.files().set(current);
        if (value instanceof RawValue.Scalar scalar) {
            profile.tally().add(scalar, options, file.path(), line);
        } else if (value instanceof RawValue.Items list) {
            FieldProfile items = profile.openItems();
            list.items().forEach(item -> add(items, item, file, line));
        } else if (value instanceof RawValue.Fields object) {
            profile.markObject();
            boolean areKeys = file.format().isJson();
            for (int i = 0; i < object.names().size(); i++) {
                String label = object.names().get(i);
                if (!profile.knows(label, areKeys)) {
                    makeRoom(profile, file, line);
                }
                add(profile.openField(label, areKeys), object.values().get(i), file, line);
            }
        }
    }

    private void makeRoom(FieldProfile profile, SourceFile file, long line) {
        if (++paths > Limits.PATHS) {
            throw file.refusal(line, "the rows have more than the limit of " + Limits.PATHS + " different fields");
        } else if (profile.equals(root) && root.fields().size() >= Limits.COLUMNS) {
            throw file.refusal(line, "the rows have more than the limit of " + Limits.COLUMNS + " columns");
        } else if (!profile.equals(root) && profile.fields().size() >= Limits.STRUCT_FIELDS) {
            profile.pool();
        }
    }
}
