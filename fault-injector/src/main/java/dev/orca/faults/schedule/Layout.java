package dev.orca.faults.schedule;

import java.util.List;

/** The voters of an ensemble. The witnesses are the last of them, and the others lie at two sites. */
public record Layout(int voters, int witnesses) {
    public boolean isWitness(int server) {
        return server > dataVoters() && server <= voters;
    }

    public List<Integer> withoutWitnesses(List<Integer> servers) {
        return servers.stream().filter(server -> !isWitness(server)).toList();
    }

    public List<Integer> witnessesAmong(List<Integer> servers) {
        return servers.stream().filter(this::isWitness).toList();
    }

    public boolean hasDataQuorum(List<Integer> servers) {
        return servers.stream().filter(server -> server <= dataVoters()).count() > voters / 2;
    }

    /** The servers refuse a reconfig after which the data voters are no quorum. */
    boolean canDoWithout(List<Integer> leaving) {
        return dataVoters() - withoutWitnesses(leaving).size() > (voters - leaving.size()) / 2;
    }

    /** The lower half of the data voters, or the upper. */
    List<Integer> site(boolean first) {
        int border = (dataVoters() + 1) / 2;
        return Schedule.everyone(dataVoters()).subList(first ? 0 : border, first ? border : dataVoters());
    }

    List<Integer> without(List<Integer> lost) {
        return Schedule.everyone(voters).stream()
                .filter(server -> !lost.contains(server))
                .toList();
    }

    private int dataVoters() {
        return voters - witnesses;
    }
}
