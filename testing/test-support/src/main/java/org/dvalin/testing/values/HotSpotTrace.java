package org.dvalin.testing.values;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.ArrayReference;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.DoubleValue;
import com.sun.jdi.Field;
import com.sun.jdi.FloatValue;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.connect.VMStartException;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.jspecify.annotations.Nullable;

/**
 * The values that each variable of the package {@code oracle} holds on HotSpot, recorded through JDI at every
 * bytecode instruction. {@code observe_values.py} formats values in the same way.
 */
final class HotSpotTrace {
    private static final String PACKAGE = "oracle.";
    private static final int TIMEOUT_MILLIS = 120_000;

    private record Activation(ThreadReference thread, int depth, Method method) {}

    /** For each method and variable, each value and the lines during which the variable held it. */
    private final Map<List<String>, Map<String, Set<Integer>>> lines = new HashMap<>();

    private final Map<Activation, Integer> previousLines = new HashMap<>();
    private final Set<ThreadReference> steppedThreads = new HashSet<>();

    private HotSpotTrace() {}

    /** Runs {@code Oracle} with {@code arguments}, from the classes of which {@code image} was built. */
    static HotSpotTrace record(Path image, String arguments) {
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        Map<String, Connector.Argument> options = connector.defaultArguments();
        Map.of(
                        "home",
                                Tool.of(Project.resolvePath("gdb-tests/native-image/find-jdk"), 25)
                                        .runForOutput()
                                        .strip(),
                        "options",
                                "-cp \"" + image.resolveSibling("classes") + ":" + image.resolveSibling("lib") + "/*\"",
                        "main", "Oracle " + arguments)
                .forEach((name, value) ->
                        Objects.requireNonNull(options.get(name)).setValue(value));
        HotSpotTrace trace = new HotSpotTrace();
        try {
            VirtualMachine machine = connector.launch(options);
            try {
                trace.handleEvents(machine);
            } finally {
                machine.process().destroyForcibly();
            }
        } catch (IOException
                | IllegalConnectorArgumentsException
                | VMStartException
                | InterruptedException
                | IncompatibleThreadStateException e) {
            throw new IllegalStateException("cannot trace 'Oracle " + arguments + "' on HotSpot", e);
        }
        return trace;
    }

    boolean hasVariable(String method, String variable) {
        return lines.containsKey(List.of(method, variable));
    }

    /** The lines during which the variable held {@code value}; empty if it never did. */
    Set<Integer> findLines(String method, String variable, String value) {
        return lines.getOrDefault(List.of(method, variable), Map.of()).getOrDefault(value, Set.of());
    }

    private void handleEvents(VirtualMachine machine) throws InterruptedException, IncompatibleThreadStateException {
        ClassPrepareRequest classes = machine.eventRequestManager().createClassPrepareRequest();
        classes.addClassFilter(PACKAGE + "*");
        classes.enable();
        while (true) {
            EventSet events = Objects.requireNonNull(machine.eventQueue().remove(TIMEOUT_MILLIS), "JDI timeout");
            for (Event event : events) {
                if (event instanceof VMDisconnectEvent) {
                    return;
                } else if (event instanceof ClassPrepareEvent prepared) {
                    setEntryBreakpoints(
                            machine.eventRequestManager(),
                            prepared.referenceType().methods());
                } else if (event instanceof LocatableEvent stop) {
                    startStepping(machine.eventRequestManager(), stop.thread());
                    recordFrame(stop.thread());
                }
            }
            events.resume();
        }
    }

    private static void setEntryBreakpoints(EventRequestManager requests, List<Method> methods) {
        for (Method method : methods) {
            if (!method.isAbstract() && !method.declaringType().name().contains("$$Lambda")) {
                requests.createBreakpointRequest(method.location()).enable();
            }
        }
    }

    private void startStepping(EventRequestManager requests, ThreadReference thread) {
        if (steppedThreads.add(thread)) {
            StepRequest steps = requests.createStepRequest(thread, StepRequest.STEP_MIN, StepRequest.STEP_INTO);
            steps.addClassFilter(PACKAGE + "*");
            steps.enable();
        }
    }

    /** A value also counts for the line that the frame executed last, which may have assigned it. */
    private void recordFrame(ThreadReference thread) throws IncompatibleThreadStateException {
        StackFrame frame = thread.frame(0);
        Method method = frame.location().method();
        int line = frame.location().lineNumber("Java");
        Integer previousLine = previousLines.put(new Activation(thread, thread.frameCount(), method), line);
        List<Integer> during =
                previousLine == null || frame.location().codeIndex() == 0 ? List.of(line) : List.of(line, previousLine);
        String owner = method.declaringType().name();
        String name = owner + "::" + (method.isConstructor() ? owner.substring(PACKAGE.length()) : method.name());
        readVariables(frame).forEach((variable, value) -> {
            Map<String, Set<Integer>> values = lines.computeIfAbsent(List.of(name, variable), key -> new HashMap<>());
            // The image builder removes a field that is never read, and then gdb shows only the class.
            for (String form : List.of(value, value.startsWith(PACKAGE) ? value.split(" ", 2)[0] : value)) {
                values.computeIfAbsent(form, key -> new HashSet<>()).addAll(during);
            }
        });
    }

    private static Map<String, String> readVariables(StackFrame frame) {
        Map<String, String> values = new HashMap<>();
        if (!frame.location().method().isStatic()) {
            values.put("this", formatValue(frame.thisObject()));
        }
        try {
            frame.getValues(frame.visibleVariables())
                    .forEach((variable, value) -> values.put(variable.name(), formatValue(value)));
        } catch (AbsentInformationException generatedMethod) {
            // Such a method has no variable with a name.
        }
        return values;
    }

    private static String formatValue(@Nullable Value value) {
        if (value instanceof FloatValue || value instanceof DoubleValue) {
            return Long.toString(Double.doubleToRawLongBits(((PrimitiveValue) value).doubleValue()));
        } else if (value instanceof PrimitiveValue primitive) {
            return Long.toString(primitive.longValue());
        } else if (value instanceof StringReference string) {
            return "java.lang.String " + string.value();
        } else if (value instanceof ArrayReference array) {
            return "array " + array.length();
        } else if (value instanceof ObjectReference object) {
            String name = object.referenceType().name();
            Field id = name.startsWith(PACKAGE) ? object.referenceType().fieldByName("id") : null;
            return name.contains("$$Lambda")
                    ? "lambda"
                    : id == null ? name : name + " " + formatValue(object.getValue(id));
        }
        return "null";
    }
}
