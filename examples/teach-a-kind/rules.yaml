apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: pool
spec:
  target: { apiVersion: example.com/v1, kind: Pool }
  customizations:
    replicaResource:
      luaScript: |
        function GetReplicas(pool)
          return pool.spec.size, { resourceRequest = { cpu = pool.spec.cpuEach } }
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(pool, share)
          pool.spec.size = share
          return pool
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(pool, items)
          local applied = 0
          for _, item in ipairs(items or {}) do
            if item.applied then applied = applied + 1 end
          end
          pool.status = { clusters = applied }
          return pool
        end
