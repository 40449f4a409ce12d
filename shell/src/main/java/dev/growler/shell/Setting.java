package dev.growler.shell;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An argument of the form {@code name=value}. The value is taken as it is, further equals signs included. */
record Setting(String name, String value) {
    static final class Converter implements ITypeConverter<Setting> {
        @Override
        public Setting convert(String argument) {
            int equals = argument.indexOf('=');
            if (equals <= 0) {
                throw new TypeConversionException("expected NAME=VALUE but was '" + argument + "'");
            }
            return new Setting(argument.substring(0, equals), argument.substring(equals + 1));
        }
    }
}
