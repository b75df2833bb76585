# Push the image of Containerfile and name it below. Then, with the URL of your Valkey:
#   kubectl create secret generic mird --from-literal=MIRD_TOKEN=… --from-literal=MIRD_STORE=redis://…
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mird
spec:
  replicas: 3
  selector:
    matchLabels: { app: mird }
  template:
    metadata:
      labels: { app: mird }
    spec:
      automountServiceAccountToken: false
      # Otherwise Kubernetes sets MIRD_… variables of its own, for the Service below.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 310
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: mird
          image: mird:0.1.0
          envFrom:
            - secretRef: { name: mird }
          ports:
            - { name: http, containerPort: 7411 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "4", memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: mird
spec:
  selector: { app: mird }
  ports:
    - { name: http, port: 7411, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mird
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: mird }
