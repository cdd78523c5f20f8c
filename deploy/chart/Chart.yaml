apiVersion: v2
name: flotilla
description: Flotilla's control plane, on a Redis that you provide
version: 0.2.0
# The first release in which a preStop hook can sleep by default.
kubeVersion: '>=1.30.0-0'
