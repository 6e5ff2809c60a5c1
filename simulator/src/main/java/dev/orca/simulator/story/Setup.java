package dev.orca.simulator.story;

import java.util.EnumMap;
import java.util.Map;

/** The knobs that differ from their plainest values. */
public record Setup(Map<Knob, String> changed) {
    public static final Setup PLAIN = new Setup(Map.of());

    public Setup with(Knob knob, Object value) {
        String text = value instanceof Boolean flag ? (flag ? "yes" : "no") : value.toString();
        Map<Knob, String> next = new EnumMap<>(Knob.class);
        next.putAll(changed);
        next.put(knob, text);
        next.remove(knob, knob.plain());
        return new Setup(next);
    }

    public Setup plain(Knob knob) {
        return with(knob, knob.plain());
    }

    public String text(Knob knob) {
        return changed.getOrDefault(knob, knob.plain());
    }

    public int number(Knob knob) {
        return Integer.parseInt(text(knob));
    }

    public boolean has(Knob knob) {
        return text(knob).equals("yes");
    }

    public boolean lists(Knob knob, int server) {
        return text(knob).indexOf('0' + server) >= 0;
    }
}
