package dev.growler.tests.property;

/** A column or a nested field. As in Iceberg, it stays the same one when its name or its type changes. */
final class Field {
    private String name;
    private Type type;
    private boolean required;

    Field(String name, Type type) {
        this.name = name;
        this.type = type;
    }

    String name() {
        return name;
    }

    Type type() {
        return type;
    }

    boolean required() {
        return required;
    }

    void setName(String name) {
        this.name = name;
    }

    void setType(Type type) {
        this.type = type;
    }

    void setRequired(boolean required) {
        this.required = required;
    }

    String sql() {
        return '"' + name + '"';
    }

    String definition() {
        return sql() + " " + type.sql() + (required ? " NOT NULL" : "");
    }

    /** A required column gets a NULL now and then, which both engines must refuse. */
    String value(Dice dice) {
        return required && !dice.oneIn(8) ? type.present(dice) : type.value(dice);
    }
}
