apiVersion: v2
name: flotilla-agent
description: The agent that joins this cluster to a Flotilla control plane, in Pull mode
version: 0.2.0
