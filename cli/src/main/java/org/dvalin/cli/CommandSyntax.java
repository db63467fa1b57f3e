package org.dvalin.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Declares a command's arguments to picocli, in help order. Annotations are avoided because reading them takes a
 * quarter of a short run. An option's names are separated by spaces.
 */
final class CommandSyntax {
    /** The parsed value of one option or parameter. */
    static final class Value<T> {
        private final ArgSpec argument;

        private Value(ArgSpec argument) {
            this.argument = argument;
        }

        /** The value of a file parameter, a flag, or an argument that is required or {@linkplain #isPresent present}. */
        T get() {
            return Objects.requireNonNull(orNull());
        }

        boolean isPresent() {
            return orNull() != null;
        }

        T orElse(T fallback) {
            return Objects.requireNonNullElse(orNull(), fallback);
        }

        @Nullable
        T orNull() {
            return argument.getValue();
        }
    }

    private final CommandSpec spec;

    /** The first line of the description is the one that the list of commands shows. */
    CommandSyntax(Object command, String... description) {
        spec = CommandSpec.wrapWithoutInspection(command).versionProvider(new Version());
        spec.usageMessage().description(description).sortOptions(false);
        spec.addOption(createOptionBuilder("-h --help", "Show this help message and exit.")
                .usageHelp(true)
                .order(Integer.MAX_VALUE - 1)
                .build());
        spec.addOption(createOptionBuilder("-V --version", "Print version information and exit.")
                .versionHelp(true)
                .order(Integer.MAX_VALUE)
                .build());
    }

    CommandSpec spec() {
        return spec;
    }

    Value<Path> addFileParameter(String label, String description) {
        return add(PositionalParamSpec.builder()
                .index(String.valueOf(spec.positionalParameters().size()))
                .required(true)
                .type(Path.class)
                .paramLabel(label)
                .description(description)
                .build());
    }

    /** Adds the parameters that follow the files, of which there must be at least {@code minCount}. */
    <T> Value<List<T>> addVariadicParameter(int minCount, String label, Class<T> type, String description) {
        return add(PositionalParamSpec.builder()
                .index(spec.positionalParameters().size() + "..*")
                .arity(minCount + "..*")
                .required(minCount > 0)
                .type(List.class)
                .auxiliaryTypes(type)
                .paramLabel(label)
                .description(description)
                .build());
    }

    Value<Boolean> addFlag(String names, String description) {
        return add(createOptionBuilder(names, description)
                .type(boolean.class)
                .initialValue(false)
                .build());
    }

    <T> Value<T> addOption(String names, String label, Class<T> type, String description) {
        return add(createOptionBuilder(names, description)
                .paramLabel(label)
                .type(type)
                .build());
    }

    <T> Value<T> addRequiredOption(String names, String label, Class<T> type, String description) {
        return add(createOptionBuilder(names, description)
                .paramLabel(label)
                .type(type)
                .required(true)
                .build());
    }

    <T> Value<List<T>> addRepeatedOption(String names, String label, Class<T> type, String description) {
        return add(createOptionBuilder(names, description)
                .paramLabel(label)
                .type(List.class)
                .auxiliaryTypes(type)
                .build());
    }

    private OptionSpec.Builder createOptionBuilder(String names, String description) {
        return OptionSpec.builder(names.split(" ", -1))
                .description(description)
                .order(spec.options().size());
    }

    private <T> Value<T> add(ArgSpec argument) {
        spec.add(argument);
        return new Value<>(argument);
    }

    private static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"dvalin " + CommandSyntax.class.getPackage().getImplementationVersion()};
        }
    }
}
